package io.monodon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /// A package may use only the rows above its own.
    private static final List<String> ROWS = List.of(
            "base",
            "storage lance.kernel lance.proto",
            "lance.batch",
            "lance.encoding lance.expr",
            "lance.file",
            "lance.table",
            "lance.index",
            "lance.query",
            "lance.dataset",
            "model",
            "db",
            "access jobs",
            "catalog",
            "iceberg models",
            "derive.source",
            "derive.column",
            "derive.view",
            "tables.lance",
            "tables.iceberg",
            "tables.read",
            "derived releases transfer",
            "maintenance",
            "http",
            "api.lance api.iceberg api.admin",
            "app",
            "cli spark");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !isTestClass(location.asURI().getPath()))
            .importPackages("io.monodon");

    @Test
    void everyPackageHasARow() {
        classes().should().resideInAnyPackage(packages(ROWS)).check(PRODUCT);
    }

    @Test
    void packagesUseOnlyRowsAboveTheirOwn() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String user : packages(ROWS.subList(row, row + 1))) {
                String[] barred = Stream.of(packages(ROWS.subList(row, ROWS.size())))
                        .filter(other -> !other.equals(user))
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(user)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(barred)
                        .allowEmptyShould(true)
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void theEngineNeedsNoServer() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("base storage lance")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "jakarta..", "java.sql..", "javax.sql..", "org.apache.iceberg..")
                .check(PRODUCT);
    }

    @Test
    void onlyKernelsUseTheVectorApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.monodon.lance.kernel..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jdk.incubator.vector..")
                .check(PRODUCT);
    }

    @Test
    void onlyStorageNamesACloud() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.monodon.storage..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.monodon.storage.s3..", "software.amazon..")
                .check(PRODUCT);
    }

    @Test
    void nothingAsksForAGarbageCollection() {
        noClasses().should().callMethod(System.class, "gc").check(PRODUCT);
    }

    @Test
    void onlyStorageMapsFiles() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.monodon.storage..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(FileChannel.MapMode.class)
                .check(PRODUCT);
    }

    @Test
    void onlyTheGatekeeperMakesPermits() {
        assertThat(PRODUCT.get(Permit.class).getConstructorCallsToSelf())
                .isNotEmpty()
                .allMatch(call -> call.getOriginOwner().isEquivalentTo(Gatekeeper.class));
    }

    private static String[] packages(List<String> rows) {
        return rows.stream()
                .flatMap(row -> Stream.of(row.split(" ")))
                .map(name -> "io.monodon." + name + "..")
                .toArray(String[]::new);
    }

    private static boolean isTestClass(String file) {
        return file == null
                || Files.exists(Path.of(file.replaceAll(".*/(io/monodon/[^$.]*).*", "src/test/java/$1.java")));
    }
}
