package io.monodon.api.lance;

import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/// Marks the routes that [Answers] serves. Each takes a [Call] first, and is declared to return `Object`.
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
@interface Answered {
    /// What the body of a POST holds. Only JSON is read for the route.
    @Nonbinding
    Input value() default Input.JSON;

    enum Input {
        JSON,
        JSON_OR_ARROW,
        OTHER
    }
}
