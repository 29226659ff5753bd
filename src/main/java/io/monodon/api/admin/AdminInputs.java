package io.monodon.api.admin;

import io.monodon.base.ErrorCode;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.MediaType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/// Refuses a body or a query parameter that a route of the admin API would ignore. [AdminJson] does so for fields.
@Singleton
public final class AdminInputs {
    private final Map<Method, Inputs> routes = new ConcurrentHashMap<>();

    /// @param parameters for each name, whether it may be repeated
    private record Inputs(Map<String, Boolean> parameters, boolean body) {
        static Inputs of(Method route) {
            var parameters = new TreeMap<String, Boolean>();
            boolean body = false;
            for (Parameter parameter : route.getParameters()) {
                RestQuery query = parameter.getAnnotation(RestQuery.class);
                if (query != null) {
                    parameters.put(
                            query.value().isEmpty() ? parameter.getName() : query.value(),
                            Collection.class.isAssignableFrom(parameter.getType()));
                } else {
                    body |= !parameter.isAnnotationPresent(RestPath.class)
                            && parameter.getType() != RoutingContext.class;
                }
            }
            return new Inputs(parameters, body);
        }
    }

    /// Every body is JSON, whatever its label. `curl` sends none without a body, and a form's with one.
    void install(@Observes Router router) {
        router.route("/api/v1/*").order(0).handler(context -> {
            context.request().headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
            context.next();
        });
    }

    @ServerRequestFilter
    public void check(RoutingContext request, ResourceInfo route) {
        if (!request.normalizedPath().startsWith("/api/v1/")) {
            return;
        }
        Inputs inputs = routes.computeIfAbsent(route.getResourceMethod(), Inputs::of);
        for (Map.Entry<String, List<String>> given :
                new QueryStringDecoder(request.request().uri()).parameters().entrySet()) {
            String name = given.getKey();
            Boolean repeats = inputs.parameters().get(name);
            if (repeats == null) {
                throw ErrorCode.INVALID_INPUT.error("Unknown parameter '%.80s'; this route takes %s"
                        .formatted(
                                name,
                                inputs.parameters().isEmpty()
                                        ? "none"
                                        : inputs.parameters().keySet()));
            }
            if (!repeats && given.getValue().size() > 1) {
                throw ErrorCode.INVALID_INPUT.error("The parameter '" + name + "' is given twice");
            }
        }
        // Some clients send an empty object with every POST and PUT.
        if (!inputs.body() && !Objects.toString(request.body().asString(), "").matches("\\s*+(\\{\\s*+})?\\s*+")) {
            throw ErrorCode.INVALID_INPUT.error("This route takes no body, and would ignore it");
        }
    }
}
