package io.monodon.app;

import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/// Runs once a request has found its route.
public final class Routed {
    private final Map<Method, String> templates = new ConcurrentHashMap<>();

    @ServerRequestFilter
    public void enter(RoutingContext context, ContainerRequestContext request, ResourceInfo resource) {
        String template = templates.computeIfAbsent(
                resource.getResourceMethod(),
                method -> (pathOf(resource.getResourceClass()) + pathOf(method)).replaceAll("/+", "/"));
        Exchange.of(context).enter(request.getMethod() + " " + template);
        StreamedBody.of(context).ifPresent(request::setEntityStream);
    }

    private static String pathOf(AnnotatedElement element) {
        Path path = element.getAnnotation(Path.class);
        return path == null ? "" : "/" + path.value();
    }
}
