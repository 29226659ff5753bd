package io.monodon.app;

import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/// Runs once a request has found its route.
public final class Routed {
    private final Map<Method, String> templates = new ConcurrentHashMap<>();

    @ServerRequestFilter
    public @Nullable Response enter(RoutingContext context, ContainerRequestContext request, ResourceInfo resource) {
        String template = templates.computeIfAbsent(
                resource.getResourceMethod(),
                method -> (pathOf(resource.getResourceClass()) + pathOf(method)).replaceAll("/+", "/"));
        boolean wanted = Exchange.of(context).enter(request.getMethod() + " " + template);
        StreamedBody.of(context).ifPresent(request::setEntityStream);
        // The route of an upload must still run, to mark its part as broken.
        return wanted || StreamedBody.of(context).isPresent()
                ? null
                : Response.status(Response.Status.REQUEST_TIMEOUT).build();
    }

    private static String pathOf(AnnotatedElement element) {
        Path path = element.getAnnotation(Path.class);
        return path == null ? "" : "/" + path.value();
    }
}
