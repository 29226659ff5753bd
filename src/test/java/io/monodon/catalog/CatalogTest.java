package io.monodon.catalog;

import static io.monodon.testing.Races.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.access.Permit;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import io.monodon.testing.Races;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest extends CatalogFixture {
    @Test
    void givesANameToOneOfManyCreatorsOfAnyKind() {
        for (int round = 0; round < 5; round++) {
            String name = "n" + round;
            List<String> outcomes = Races.run(6, i -> {
                switch (i % 3) {
                    case 0 -> createLance(name);
                    case 1 -> createIceberg(name);
                    default -> catalog.createNamespace(admit(Action.CREATE, name), Map.of());
                }
            });
            assertThat(outcomes).containsOnlyOnce("done").isSubsetOf("done", "TABLE_EXISTS", "NAMESPACE_EXISTS");
        }
    }

    @Test
    void resolvesDeepNamesAndOnlyThroughNamespaces() {
        Name deep = namespace.resolve(new Name(Collections.nCopies(100, "a \"b\",{c}\\")));
        catalog.ensureNamespace(Caller.ADMIN, deep, deep);
        assertThat(gatekeeper.admit(Caller.ADMIN, Action.DESCRIBE, deep).find(Kind.NAMESPACE))
                .isPresent();
        createLance("t");
        assertThat(outcome(() -> createLance("t", "below"))).isEqualTo("NAMESPACE_NOT_FOUND");
        assertThat(outcome(() -> createLance("no", "such", "t"))).isEqualTo("NAMESPACE_NOT_FOUND");
        assertThat(outcome(() -> admit(Action.READ, "t").entry(Kind.ICEBERG_TABLE)))
                .isEqualTo("TABLE_NOT_FOUND");
    }

    @Test
    void deniesByDefault() {
        assertThat(outcome(() -> gatekeeper.admit(new Caller("user:guest"), Action.LIST, namespace)))
                .isEqualTo("FORBIDDEN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", ".", "..", "a\nb", "a\u001fb", "a\0b"})
    void refusesNamesThatCannotBeRouted(String name) {
        assertThat(outcome(() -> createLance(name))).isEqualTo("INVALID_INPUT");
    }

    @Test
    void listsOneKindInPages() {
        Stream.of("b", "a", "é", "B", "c").forEach(this::createLance);
        createIceberg("bb");
        Set<Kind> lance = Set.of(Kind.LANCE_TABLE);
        assertThat(catalog.list(admit(Action.LIST), lance, null, 3))
                .map(Child::name)
                .containsExactly("B", "a", "b");
        assertThat(catalog.list(admit(Action.LIST), lance, "b", 3))
                .map(Child::name)
                .containsExactly("c", "é");
    }

    @Test
    void renamesAcrossNamespacesButNotOntoATakenName() {
        ObjectStore table = createLance("t");
        createIceberg("i");
        catalog.createNamespace(admit(Action.CREATE, "n"), Map.of());
        Permit from = admit(Action.ALTER, "t");
        Permit to = admit(Action.CREATE, "n", "u");
        catalog.rename(from, to);
        assertThat(admit(Action.READ, "n", "u").entry().location()).isEqualTo(table.location());
        assertThat(outcome(() -> catalog.rename(from, admit(Action.CREATE, "v"))))
                .isEqualTo("TABLE_NOT_FOUND");
        assertThat(outcome(() -> catalog.rename(admit(Action.ALTER, "i"), to))).isEqualTo("TABLE_EXISTS");
    }

    @Test
    void neverLeavesATableInADroppedNamespace() {
        for (int round = 0; round < 20; round++) {
            String name = "n" + round;
            catalog.createNamespace(admit(Action.CREATE, name), Map.of());
            List<String> outcomes = Races.run(2, i -> {
                if (i == 0) {
                    createIceberg(name, "t");
                } else {
                    drops.drop(admit(Action.DROP, name), false);
                }
            });
            assertThat(outcomes).isIn(List.of("done", "NAMESPACE_NOT_EMPTY"), List.of("NAMESPACE_NOT_FOUND", "done"));
        }
    }

    @Test
    void cascadesOnlyOverTheGivenKinds() {
        Name innermost = namespace.resolve(Name.of("a", "b"));
        catalog.ensureNamespace(Caller.ADMIN, innermost, innermost);
        ObjectStore table = createLance("a", "b", "t");
        createIceberg("a", "b", "i");
        Runnable cascade = () -> drops.dropCascade(admit(Action.DROP, "a"), Set.of(Kind.LANCE_TABLE));
        assertThat(outcome(cascade)).isEqualTo("NAMESPACE_NOT_EMPTY");
        assertThat(table.list("")).hasSize(1);

        drops.drop(admit(Action.DROP, "a", "b", "i"), false);
        cascade.run();
        assertThat(admit(Action.DESCRIBE, "a").find()).isEmpty();
        assertThat(table.list("")).hasSize(1);
        purges.runDue();
        assertThat(table.list("")).isEmpty();
        assertThat(outcome(() -> locations.reserve(admit(Action.CREATE, "again"), table.location())))
                .isEqualTo("done");
    }
}
