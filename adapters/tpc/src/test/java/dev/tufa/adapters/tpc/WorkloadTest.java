package dev.tufa.adapters.tpc;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.aMapWithSize;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.storage.MemoryTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkloadTest {
    private final Workload tpch = new TpchWorkload(0.01);
    private final Workload tpcds = new TpcdsWorkload(0.01);

    @Test
    void generatesLineitemInOrderAndReportsProgress() {
        AtomicLong progress = new AtomicLong();
        MemoryTable empty = MemoryTable.empty(tpch.definition("lineitem"), MemoryAccountant.process());
        MemoryTable lineitem = tpch.load(empty, 2, progress::set);
        assertThat(lineitem.rowCount(), is(60_175L));
        assertThat(progress.get(), is(60_175L));
        assertThat(lineitem.facts(0).ascending(), is(true));
        assertThat(lineitem.facts(4).max(), is(50_00L));
    }

    @Test
    void declaresPartsuppsKeyOnlyAtScalesWhereItHolds() {
        for (int thousandths = 1; thousandths <= 25; thousandths++) {
            Workload tiny = new TpchWorkload(thousandths / 1000.0);
            MemoryTable empty = MemoryTable.empty(tiny.definition("partsupp"), MemoryAccountant.process());
            assertThat(tiny.load(empty, 1, rows -> {}).rowCount(), is(4 * (long) (200_000 * tiny.scale)));
        }
        assertThat(tpch.definition("partsupp").keys(), hasSize(1));
    }

    @Test
    void writesDdl() {
        assertThat(
                tpch.ddl("region"),
                is("CREATE TABLE region (r_regionkey INTEGER NOT NULL, r_name VARCHAR(25) NOT NULL,"
                        + " r_comment VARCHAR(152) NOT NULL, PRIMARY KEY (r_regionkey))"));
        assertThat(tpcds.ddl("promotion"), containsString("p_response_target INTEGER,"));
        assertThat(tpcds.tables(), hasSize(24));
    }

    @Test
    void cachesCsvFiles(@TempDir Path cache) throws IOException {
        Path file = tpcds.csv("income_band", cache);
        assertThat(
                Files.readAllLines(file).subList(0, 2),
                is(List.of("ib_income_band_sk,ib_lower_bound,ib_upper_bound", "1,0,10000")));
        Files.writeString(file, "kept");
        assertThat(Files.readString(tpcds.csv("income_band", cache)), is("kept"));
    }

    @Test
    void givesEachQueryAsOneStatement() {
        assertThat(tpch.queries(), aMapWithSize(22));
        assertThat(tpch.queries().values(), everyItem(not(containsString(";"))));
        assertThat(tpch.queries().get("15"), startsWith("WITH revenue AS ("));
        assertThat(tpcds.queries(), aMapWithSize(103));
        assertThat(tpcds.queries().values(), everyItem(not(containsString("`"))));
        assertThat(tpcds.queries().get("12"), containsString("INTERVAL '30' DAY"));
    }
}
