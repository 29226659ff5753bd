package io.monodon.db;

import io.quarkus.hibernate.orm.panache.Panache;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.narayana.jta.QuarkusTransactionException;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/// Runs work on Panache entities, each call in a transaction of its own, and reports failures as [Database] does.
///
/// Work is run again if its connection turns out to be dead, or if another transaction adds or removes the same row
/// meanwhile. So it may look for a row and then add it, and must do nothing but read and change records.
public final class Records {
    private static final int MOST_RACES = 5;

    private Records() {}

    /// Returns what the work does, and throws any failure of the database.
    public static <T> T call(Supplier<T> work) {
        return Database.TIMER.time("query", () -> {
            try {
                return transact(work, new AtomicBoolean());
            } catch (SQLException e) {
                throw Database.failure(e);
            }
        });
    }

    public static <T> Optional<T> find(Class<T> type, Object id) {
        return call(() -> Optional.ofNullable(Panache.getSession().find(type, id)));
    }

    /// Applies all of a change or none.
    public static Outcome write(Runnable change) {
        return Database.TIMER.time("write", () -> apply(change), Outcome::name);
    }

    /// Adds a record, or replaces the one that has its id.
    public static Outcome save(Object record) {
        return write(() -> Panache.getSession().merge(record));
    }

    /// Within a [#write], makes it `STALE` if an update or a delete has found no row.
    public static void expectRows(long count) {
        if (count == 0) {
            throw new EntityNotFoundException();
        }
    }

    /// Within a transaction, the database's time, which all replicas share.
    public static Instant now() {
        return Panache.getSession()
                .createNativeQuery("SELECT now()", Instant.class)
                .getSingleResult();
    }

    private static Outcome apply(Runnable change) {
        var committing = new AtomicBoolean();
        try {
            return transact(
                    () -> {
                        change.run();
                        return Outcome.APPLIED;
                    },
                    committing);
        } catch (EntityNotFoundException | OptimisticLockException _) {
            return Outcome.STALE;
        } catch (SQLException e) {
            return Database.outcome(e, committing.get());
        }
    }

    /// @param committing is set once a failure no longer means that nothing has changed
    private static <T> T transact(Supplier<T> work, AtomicBoolean committing) throws SQLException {
        long start = System.nanoTime();
        for (int races = 1; ; ) {
            try {
                return QuarkusTransaction.requiringNew().call(() -> {
                    T result = work.get();
                    Panache.flush();
                    committing.set(true);
                    return result;
                });
            } catch (OptimisticLockException e) {
                if (races++ == MOST_RACES) {
                    throw e;
                }
            } catch (PersistenceException | QuarkusTransactionException e) {
                SQLException cause = causeOf(e);
                boolean again =
                        Database.isDuplicate(cause) ? races++ < MOST_RACES : Database.mayReconnect(cause, start);
                if (committing.get() || !again) {
                    throw cause;
                }
            }
        }
    }

    /// A transaction that can neither commit nor roll back has lost its connection.
    private static SQLException causeOf(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException found) {
                return found;
            }
        }
        if (failure instanceof QuarkusTransactionException) {
            return new SQLException(failure.getMessage(), "08006", failure);
        }
        throw failure;
    }
}
