package io.monodon;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.db.Database;
import io.monodon.db.Records;
import io.monodon.db.Sql;
import io.monodon.derive.source.StoredVersion;
import io.monodon.iceberg.BatchReader;
import io.monodon.iceberg.RowReader;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.tables.iceberg.IcebergTable;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /// A package may use only the rows above its own.
    private static final List<String> ROWS = List.of(
            "base",
            "storage lance.kernel lance.proto",
            "arrow",
            "lance.schema",
            "lance.encoding lance.expr",
            "lance.file",
            "lance.table",
            "lance.index",
            "lance.query",
            "lance.dataset",
            "parquet",
            "iceberg model models",
            "derive.source",
            "derive.column derive.diff",
            "derive.view derive.merge",
            "client db",
            "access jobs",
            "catalog limits",
            "tables.lance",
            "tables.iceberg",
            "tables.read",
            "sql.text sql.wire sql.dialect",
            "sql.worker",
            "sql.pool",
            "sql.catalog",
            "sql.query",
            "derived changes releases transfer querylog",
            "maintenance",
            "sql.write usage",
            "sql.statement",
            "requests",
            "http",
            "api.lance api.iceberg api.admin api.flight",
            "app",
            "cli spark");

    private static final long MOST_FILES = 45;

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
    void noPackagesFormACycle() {
        slices().matching("io.monodon.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noPackageIsCrowded() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            Map<Path, Long> counts = files.filter(Files::isRegularFile)
                    .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
            assertThat(counts)
                    .isNotEmpty()
                    .allSatisfy((folder, count) ->
                            assertThat(count).as("Files in %s", folder).isLessThanOrEqualTo(MOST_FILES));
        }
    }

    @Test
    void theEngineNeedsNoServer() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("base storage arrow lance client")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "jakarta..", "java.sql..", "javax.sql..", "org.apache.iceberg..")
                .check(PRODUCT);
    }

    @Test
    void theSparkJarHoldsWholePackagesThatNeedNoServer() throws IOException {
        List<String> includes = Pattern.compile("<include>io/monodon/(.*)</include>")
                .matcher(Files.readString(Path.of("pom.xml")))
                .results()
                .map(include -> include.group(1))
                .toList();
        assertThat(includes).contains("spark/**").allMatch(include -> include.matches("[a-z/]+/\\*\\*"));
        String[] jar = packages(includes.stream()
                .map(include -> include.replace("/**", "").replace('/', '.'))
                .toList());
        noClasses()
                .that()
                .resideInAnyPackage(jar)
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.monodon..").and(not(resideInAnyPackage(jar))))
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.quarkus..",
                        "io.vertx..",
                        "io.prometheus..",
                        "io.opentelemetry..",
                        "jakarta..",
                        "java.sql..",
                        "javax.sql..",
                        "org.hibernate..",
                        "org.jboss..",
                        "picocli..")
                .check(PRODUCT);
    }

    /// Above the engines, rows are read for a caller in `tables.read`, for upkeep in `maintenance`, and to be
    /// copied in `tables.iceberg.edit`. Spark reads with the storage credentials that its caller was given.
    @Test
    void rowsAreReadThroughTableReads() {
        String[] readers =
                packages(List.of("lance parquet iceberg derive tables.iceberg.edit tables.read maintenance spark"));
        String[] scans = packages(List.of("lance.index lance.query iceberg derive.source"));
        noClasses()
                .that()
                .resideOutsideOfPackages(readers)
                .should()
                .accessTargetWhere(describe(
                        "it reads a table",
                        access -> access.getTarget() instanceof CodeUnitAccessTarget target
                                && resideInAnyPackage(scans).test(target.getOwner())
                                && target.getRawParameterTypes().stream()
                                        .anyMatch(equivalentTo(Snapshot.class).or(equivalentTo(Table.class)))))
                .orShould()
                .dependOnClassesThat(belongToAnyOf(
                                FragmentReader.class,
                                FileReader.class,
                                IcebergGenerics.class,
                                FormatModelRegistry.class,
                                Parquet.class,
                                ORC.class,
                                Avro.class,
                                BatchReader.class,
                                RowReader.class)
                        .or(assignableTo(StoredVersion.class)))
                .orShould()
                .callMethod(Snapshot.class, "open", TableFragment.class)
                .check(PRODUCT);
    }

    @Test
    void snapshotsForCallersHideWhatTheyRead() {
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage("io.monodon.tables.read")
                .and()
                .arePublic()
                .should()
                .haveRawReturnType(belongToAnyOf(Snapshot.class, Dataset.class, Table.class, IcebergTable.class)
                        .or(assignableTo(StoredVersion.class)))
                .check(PRODUCT);
    }

    /// Admission, the tree with its commits, the job queue and the probes. All else keeps its records as entities.
    @Test
    void onlyTheCatalogsCoreRunsPlainSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(List.of("db access jobs catalog app")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Database.class, Sql.class)
                .check(PRODUCT);
    }

    @Test
    void entitiesGetTheirTransactionsFromRecords() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Records.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus.narayana..", "jakarta.transaction..")
                .check(PRODUCT);
    }

    /// A bean that only holds its collaborators is a record, which would otherwise lend them to every caller.
    @Test
    void beansKeepTheirCollaboratorsToThemselves() {
        noClasses()
                .should()
                .accessTargetWhere(describe("it reads a component of a bean", access -> {
                    JavaClass owner = access.getTargetOwner();
                    return owner.isRecord()
                            && owner.isAnnotatedWith(Singleton.class)
                            && access.getTarget() instanceof CodeUnitAccessTarget target
                            && target.getRawParameterTypes().isEmpty()
                            && owner.tryGetField(target.getName()).isPresent();
                }))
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
