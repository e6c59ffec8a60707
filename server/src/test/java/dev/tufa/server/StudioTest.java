package dev.tufa.server;

import static dev.tufa.server.Served.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.engine.Rows;
import dev.tufa.server.studio.PlanPage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Uses the Studio in a browser. Each {@code find} fails unless its element appears. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class StudioTest {
    private static final String MARKUP = "</script><img src=x onerror=alert(1)>";
    private static final String JOIN = "SELECT * FROM big b JOIN small s ON b.k = s.k WHERE s.note <> '" + MARKUP + "'";

    @AutoClose
    private final Served served = new Served(Served.NOTHING_OUTSIDE, ServerOptions.onLoopback(0, "secret"));

    @AutoClose
    private Browser browser;

    @BeforeAll
    void start() throws Exception {
        browser = new Browser();
        served.database.connect().execute("""
                CREATE TABLE big AS SELECT i AS k FROM generate_series(1, 50000) g(i);
                CREATE TABLE small AS SELECT i AS k, 'n' || i AS note FROM generate_series(1, 500) g(i)""");
    }

    @BeforeEach
    void openPage() throws Exception {
        browser.open("http://tufa:secret@127.0.0.1:" + served.server.port() + "/");
    }

    @AfterEach
    void pageHadNoErrors() throws Exception {
        assertEquals(List.of(), browser.errors());
    }

    private void press(String button, String sql) throws Exception {
        browser.script("editor.setValue(arguments[0])", sql);
        browser.click("//button[.='" + button + "' and not(@disabled)]");
    }

    @Test
    void showsNamesAndValuesAsText() throws Exception {
        press("Run", "BEGIN; SELECT '" + MARKUP + "' AS \"<img>\"; SELECT 1 / 0");
        browser.find("//table[.//th='<img>']//td[.='" + MARKUP + "']");
        browser.find("//p[starts-with(., '22012')]");
        browser.find("//*[@id='transaction'][contains(., 'failed')]");
        assertEquals(0, browser.script("return document.images.length").asInt());
    }

    @Test
    void checksAndCompletesWhileTyping() throws Exception {
        browser.script("editor.setValue(arguments[0])", "SELECT '\uD83D\uDE00', nott FROM small");
        browser.find("//*[@id='problems']/button[contains(., 'did you mean note')]");
        browser.find("//span[contains(@class, 'mark-ERROR')][.='nott']");
        browser.script("editor.setValue('SELECT  FROM small s'); editor.setCursor(0, 7); editor.focus()");
        browser.post(browser.find("//textarea") + "/value", Map.of("text", "s."));
        browser.click("//li[starts-with(., 'note')]");
        assertEquals(
                "SELECT s.note FROM small s",
                browser.script("return editor.getValue()").asText());
    }

    @Test
    void drawsAPlanAndAnswersWhyNot() throws Exception {
        press("Analyze", JOIN.replace("SELECT", "SELECT /*+ ROWS(s 2) */"));
        browser.find("//button[contains(@class, 'misjudged')][contains(., 'more rows')]");
        browser.find("//button[contains(@class, 'hot')]");
        browser.find("//button[.//b='Scan big'][not(contains(@class, 'misjudged'))]");
        browser.click("//button[contains(@class, 'operator')][.//b='HashJoin']");
        browser.click("//button[.='Why not hold b in memory?']");
        browser.find("//div[@class='verdict'][contains(., 'Why not BUILD(b)? It costs more')]");
    }

    @Test
    void analyzingAWriteChangesNothing() throws Exception {
        press("Analyze", "DELETE FROM small WHERE k > 1");
        browser.find("//button[contains(@class, 'operator')]");
        press("Run", "SELECT count(*) FROM small");
        browser.find("//td[.='500']");
    }

    @Test
    void cancelsAnotherClientAndHidesPasswords() throws Exception {
        try (Connection client = java.sql.DriverManager.getConnection(served.url(), ServerOptions.USER, "secret")) {
            assertThrows(SQLException.class, () -> rows(client, "ATTACH 'jdbc:none:' AS a (PASSWORD 'hunter2')"));
            String endless = "SELECT sum(a.k % (b.k + c.k)) FROM big a, big b, big c";
            CompletableFuture<String> state =
                    CompletableFuture.supplyAsync(() -> assertThrows(SQLException.class, () -> rows(client, endless))
                            .getSQLState());
            browser.click("//button[.='Queries']");
            browser.find("//tr[td='PostgreSQL']//progress");
            browser.script("document.querySelector('button.cancel').click()");
            assertEquals("57014", state.get());
        }
        browser.find("//tr[td='ATTACH ...'][td='42501']");
        assertFalse(browser.script("return document.body.innerHTML").asText().contains("hunter2"));
    }

    @Test
    void writesTheGraphAsOneFile(@TempDir Path folder) throws Exception {
        String plan = PlanPage.explain(served.database.connect(), JOIN, "", explain -> (Rows) explain.execute());
        browser.open(Files.writeString(folder.resolve("plan.html"), PlanPage.html(plan))
                .toUri()
                .toString());
        browser.find("//span[@class='details'][contains(., '" + MARKUP + "')]");
    }
}
