-- It was cancelled during a commit, which must be allowed to end. It stops before it does any more.
ALTER TABLE job ADD cancelling boolean NOT NULL DEFAULT false;
