package io.monodon.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.access.Permit;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.testing.Races;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Names are kept between listings, so each kind of change must show at once.
class ListingTest extends CatalogFixture {
    private static final String MARK = "marked";
    private static final List<String> PLACES = List.of("a", "b");

    @BeforeEach
    void createPlaces() {
        PLACES.forEach(place -> catalog.createNamespace(admit(Action.CREATE, place), Map.of()));
    }

    @Test
    void followsEveryChange() {
        var random = new Random(1);
        for (int step = 0; step < 200; step++) {
            change(random);
            for (String place : PLACES) {
                List<String> stored = database.query(
                        Sql.of(
                                "SELECT name FROM entry WHERE parent_id = ? AND (kind = 'ICEBERG_TABLE' OR properties -> ? IS NOT NULL) ORDER BY name",
                                admit(Action.LIST, place).entry().id(),
                                MARK),
                        row -> row.getString(1));
                assertThat(names(place)).as("step %d", step).isEqualTo(stored);
            }
        }
    }

    private void change(Random random) {
        String[] name = anyName(random);
        Permit found = admit(Action.ALTER, name);
        Permit target = admit(Action.CREATE, anyName(random));
        if (found.find().isEmpty() && random.nextBoolean()) {
            createIceberg(name);
        } else if (found.find().isEmpty()) {
            createLance(name);
        } else if (random.nextInt(3) == 0) {
            drops.drop(admit(Action.DROP, name), false);
        } else if (target.find().isEmpty() && random.nextBoolean()) {
            catalog.rename(found, target);
        } else {
            String properties = found.entry().properties().isEmpty() ? "{\"" + MARK + "\": \"yes\"}" : "{}";
            var _ = database.write(Sql.of(
                    "UPDATE entry SET properties = ?::jsonb WHERE id = ?",
                    properties,
                    found.entry().id()));
        }
    }

    private static String[] anyName(Random random) {
        return new String[] {PLACES.get(random.nextInt(PLACES.size())), "t" + random.nextInt(6)};
    }

    @Test
    void showsEachOfManyCreatorsTheirOwnTable() {
        List<String> outcomes = Races.run(6, racer -> {
            for (int round = 0; round < 10; round++) {
                createIceberg("a", racer + "-" + round);
                assertThat(names("a")).contains(racer + "-" + round);
            }
        });
        assertThat(outcomes).containsOnly("done");
        assertThat(names("a")).hasSize(60);
    }

    @Test
    void readsTheNamesAgainOnlyAfterAChange() {
        createIceberg("a", "t");
        List<String> first = names("a");
        createIceberg("b", "t");
        committer.commit(new TableChange.IcebergPointer(admit(Action.WRITE, "a", "t"), "1", List.of()));
        assertThat(names("a")).isSameAs(first);
    }

    @Test
    void leavesNoStampOfADroppedNamespace() {
        createLance("a", "t");
        UUID id = admit(Action.LIST, "a").entry().id();
        drops.dropCascade(admit(Action.DROP, "a"), Set.of(Kind.LANCE_TABLE));
        assertThat(database.query(Sql.of("SELECT FROM child_stamp WHERE namespace = ?", id), _ -> true))
                .isEmpty();
    }

    private List<String> names(String place) {
        return catalog.listNames(admit(Action.LIST, place), Set.of(Kind.ICEBERG_TABLE), MARK, null, 100);
    }
}
