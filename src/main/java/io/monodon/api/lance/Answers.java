package io.monodon.api.lance;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.monodon.model.Body;
import io.vertx.core.http.HttpMethod;
import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/// Checks a call, runs its route, and answers with what that returns: a [Response] as it is, and anything else as JSON.
/// Clients label their bodies in any way and accept anything, so the framework negotiates neither.
@Answered
@Interceptor
@Priority(Interceptor.Priority.APPLICATION)
final class Answers {
    /// The SDK turns features on by this version: 0.5 has batched vectors, multipart inserts and blobs.
    private static final String SERVER_VERSION = "0.5.0";

    @AroundInvoke
    Object answer(InvocationContext route) throws Exception {
        var call = (Call) route.getParameters()[0];
        call.request().response().putHeader("phalanx-version", SERVER_VERSION);
        try {
            call.parse(hasJson(call, route.getInterceptorBinding(Answered.class)) ? call.bytes() : new byte[0]);
            StrayOptions.refuse(call);
            Object reply = route.proceed();
            return reply instanceof Response
                    ? reply
                    : Response.ok(Body.JSON.writeValueAsBytes(reply), MediaType.APPLICATION_JSON_TYPE)
                            .build();
        } catch (RuntimeException | JsonProcessingException e) {
            return Errors.reply(e, call);
        }
    }

    private static boolean hasJson(Call call, Answered route) {
        return switch (route.value()) {
            case JSON -> call.request().request().method().equals(HttpMethod.POST);
            case JSON_OR_ARROW -> !call.isArrow();
            case OTHER -> false;
        };
    }
}
