package io.monodon.lance.dataset.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.compaction.CompactionPlan;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.testing.Ids;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletedBranchTest extends TableFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void workOnADeletedBranchDoesNotJoinItsNamesake(int appends) {
        Dataset main = create(0, 4, true);
        append(main, 4, 5);
        main.createBranch("dev", main.latest());
        Dataset updating = main.branch("dev");
        Compaction compaction = Compaction.plan(
                open().branch("dev"), new CompactionPlan(1000, CompactionPlan.Effort.FULL), memory.execution());
        List<Fragment> output = compaction.tasks().getFirst().run(compaction.dataset(), memory.execution(), _ -> {});

        assertThatThrownBy(() -> Attempt.commit(updating, memory.execution(), (read, attempt) -> {
                    try (var edits = new RowEdits(read, attempt, memory.execution())) {
                        edits.delete(new long[] {0});
                        Change change = edits.asDelete("id = 0");
                        Dataset other = open();
                        other.branches().delete("dev");
                        other.createBranch("dev", other.latest());
                        IntStream.rangeClosed(1, appends).forEach(n -> append(other.branch("dev"), 4 + n, 5 + n));
                        return change;
                    }
                }))
                .hasMessage("Branch 'dev' was deleted meanwhile; nothing was changed");
        assertThatThrownBy(() ->
                        compaction.commit(List.of(output), memory.execution().cancellation()))
                .hasMessage("Branch 'dev' was deleted meanwhile; nothing was changed");

        assertThat(ids(open().branch("dev").latest())).isEqualTo(Ids.range(0, 5 + appends));
    }
}
