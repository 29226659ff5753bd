package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.eval.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Calls that compute one row at a time.
final class RowCalls {
    private RowCalls() {}

    /// Gives a value of the call's type, or null. Any [Number] will do for an integer.
    @FunctionalInterface
    interface Body {
        @Nullable
        Object apply(Row row);
    }

    /// A call that is null wherever an argument is.
    static Expr of(String name, List<Expr> arguments, Field type, Body body) {
        return call(name, arguments, type, true, body);
    }

    /// A call whose body also sees null arguments.
    static Expr withNulls(String name, List<Expr> arguments, Field type, Body body) {
        return call(name, arguments, type, false, body);
    }

    private static Expr call(String name, List<Expr> arguments, Field type, boolean strict, Body body) {
        return new Expr.Call(name, arguments, type, input -> {
            var values = new Values[arguments.size()];
            Arrays.setAll(
                    values,
                    i -> arguments.get(i) instanceof Expr.Constant(Object constant, Field _) && constant != null
                            ? new Values.Boxed(_ -> constant, new BitSet())
                            : input.values(arguments.get(i)));
            BitSet nulls = strict ? input.nullsOf(values) : input.nullsOf();
            var row = new Row(values, input);
            return input.collect(type, index -> {
                if ((index & 63) == 63) {
                    input.cancellation().check();
                }
                row.index = index;
                return nulls.get(index) ? null : body.apply(row);
            });
        });
    }

    /// The arguments of a call at one row.
    static final class Row {
        private final Values[] arguments;
        private final Input input;
        private int index;

        private Row(Values[] arguments, Input input) {
            this.arguments = arguments;
            this.input = input;
        }

        /// Refuses a result of this many bytes, if it is too large, before it is made.
        void checkSize(long bytes) {
            input.scratch().checkValue(bytes);
        }

        /// For a row that can take long.
        void checkCancelled() {
            input.cancellation().checkNow();
        }

        int size() {
            return arguments.length;
        }

        @Nullable
        Object get(int argument) {
            return arguments[argument].get(index);
        }

        List<@Nullable Object> all() {
            var all = new ArrayList<@Nullable Object>(size());
            long bytes = 0;
            for (int i = 0; i < size(); i++) {
                all.add(get(i));
                bytes += Scratch.sizeOf(all.getLast());
                checkSize(bytes);
            }
            return all;
        }

        Object at(int argument) {
            return arguments[argument].at(index);
        }

        String text(int argument) {
            return (String) at(argument);
        }

        String text(int argument, String absent) {
            return argument < size() ? text(argument) : absent;
        }

        long integer(int argument) {
            return (Long) at(argument);
        }

        long integer(int argument, long absent) {
            return argument < size() ? integer(argument) : absent;
        }

        double real(int argument) {
            return (Double) at(argument);
        }

        List<?> list(int argument) {
            return (List<?>) at(argument);
        }
    }
}
