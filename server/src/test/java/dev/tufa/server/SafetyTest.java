package dev.tufa.server;

import static dev.tufa.server.RawClient.message;
import static dev.tufa.server.Served.PASSWORD;
import static dev.tufa.server.Served.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SafetyTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String LOGIN =
            "Authorization: Basic " + Base64.getEncoder().encodeToString(("tufa:" + PASSWORD).getBytes(UTF_8));

    @TempDir
    Path folder;

    private static String stateOf(Executable refused) {
        return assertThrows(SQLException.class, refused).getSQLState();
    }

    private static ServerOptions options(Tls tls, int connections, Duration idle) {
        return new ServerOptions(LOOPBACK, 0, PASSWORD, tls, connections, idle);
    }

    @Test
    void takesOnlyItsUserAndPassword() {
        try (Served served = new Served()) {
            assertThat(stateOf(() -> DriverManager.getConnection(served.url(), "tufa", "guess")), is("28P01"));
            assertThat(stateOf(() -> DriverManager.getConnection(served.url(), "postgres", PASSWORD)), is("28P01"));
            assertThat(stateOf(() -> served.connect("options=-c%20spark_master=local")), is("42501"));
        }
    }

    @Test
    void anotherAddressNeedsTls() throws IOException {
        InetAddress any = InetAddress.getByAddress(new byte[4]);
        assertThrows(
                IllegalArgumentException.class,
                () -> new ServerOptions(any, 0, PASSWORD, null, 1, Duration.ofHours(1)));
    }

    @Test
    void sqlReachesOnlyTheNamedFolders() throws Exception {
        Path open = Files.createDirectory(folder.resolve("open"));
        Path secret = Files.writeString(folder.resolve("secret.csv"), "n\n1\n");
        Files.writeString(open.resolve("a.csv"), "n\n2\n");
        Files.createSymbolicLink(open.resolve("link.csv"), secret);
        Files.createSymbolicLink(open.resolve("up"), folder);
        Files.createSymbolicLink(open.resolve("dangling.csv"), folder.resolve("new.csv"));
        RemotePolicy policy = new RemotePolicy(List.of(open), open.resolve("db"), false, false, false);
        try (Served served = new Served(policy, ServerOptions.onLoopback(0, PASSWORD));
                Connection db = served.connect()) {
            rows(db, "CREATE TABLE t (n INT); COPY (SELECT 3 AS n) TO '" + open + "/b.csv' (HEADER)");
            assertThat(rows(db, "SELECT sum(n) FROM '" + open + "/[ab].csv'"), contains("5"));
            for (String path : List.of(
                    "../secret.csv",
                    "../absent.csv",
                    "link.csv",
                    "up/secret.csv",
                    "no/../../secret.csv",
                    "dangling.csv",
                    "db/x.csv")) {
                for (String sql : List.of(
                        "SELECT * FROM '%s'",
                        "COPY t FROM '%s'",
                        "COPY t TO '%s' (OVERWRITE true)",
                        "CREATE EXTERNAL TABLE e LOCATION '%s'",
                        "EXPORT STATISTICS TO '%s'",
                        "IMPORT STATISTICS FROM '%s'")) {
                    String statement = sql.replace("%s", open + "/" + path);
                    assertThat(statement, stateOf(() -> rows(db, statement)), is("42501"));
                }
            }
            assertThat(stateOf(() -> rows(db, "SELECT * FROM '" + open + "/l*.csv'")), is("42501"));
            assertThat(stateOf(() -> rows(db, "ATTACH '" + served.url() + "' AS self")), is("42501"));
            assertThat(stateOf(() -> rows(db, "SET spark_master = 'local'")), is("42501"));
        }
    }

    @Test
    void readOnlyRefusesEveryWrite() throws SQLException {
        RemotePolicy policy = new RemotePolicy(List.of(folder), null, false, false, true);
        try (Served served = new Served(policy, ServerOptions.onLoopback(0, PASSWORD));
                Connection db = served.connect()) {
            for (String sql : List.of(
                    "CREATE TABLE t (n INT)",
                    "SET default_transaction_read_only = off; BEGIN READ WRITE; CREATE VIEW v AS SELECT 1",
                    "ROLLBACK; COPY (SELECT 1) TO '" + folder + "/x.csv'")) {
                assertThat(sql, stateOf(() -> rows(db, sql)), is("25006"));
            }
        }
    }

    @Test
    void limitsConnectionsAndIdleTime() throws Exception {
        try (Served served = new Served(Served.NOTHING_OUTSIDE, options(null, 1, Duration.ofSeconds(2)));
                RawClient idle = new RawClient(served)) {
            assertThat(stateOf(served::connect), is("53300"));
            assertThat(idle.replies(), contains("E57P05"));
        }
    }

    @Test
    void aShutdownAnswersWhatWasAskedFirst() throws Exception {
        Served served = new Served();
        try (RawClient client = new RawClient(served)) {
            client.send(message('Q', "SELECT 1"), message('Q', "SELECT count(*) FROM generate_series(1, 5000000)"));
            client.replies();
            served.close();
            assertThat(client.replies(), contains("T", "D", "CSELECT 1", "ZI"));
            assertThat(client.replies(), contains("E57P01"));
        }
    }

    private static String status(Socket socket, String... headers) throws IOException {
        try (socket) {
            String request = "GET /nothing HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8)
                    .substring("HTTP/1.1 ".length());
        }
    }

    @Test
    void httpChecksHostOriginAndPassword() throws IOException {
        try (Served served = new Served()) {
            int port = served.server.port();
            String host = "Host: localhost:" + port;
            assertThat(status(new Socket(LOOPBACK, port), host, LOGIN, "Origin: http://localhost:" + port), is("404"));
            assertThat(status(new Socket(LOOPBACK, port), host), is("401"));
            assertThat(status(new Socket(LOOPBACK, port), host, LOGIN + "AAAA"), is("401"));
            assertThat(status(new Socket(LOOPBACK, port), host, LOGIN, "Origin: http://localhost:1"), is("403"));
            assertThat(status(new Socket(LOOPBACK, port), "Host: other.example:" + port, LOGIN), is("421"));
        }
    }

    @Test
    void speaksBothProtocolsOverTls() throws Exception {
        Path store = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String arguments =
                "-genkeypair -keyalg EC -alias own -dname CN=db -ext san=ip:127.0.0.1,dns:db.example -storepass secret -keystore";
        ProcessBuilder generate = new ProcessBuilder((keytool + " " + arguments + " " + store).split(" "));
        assertThat(generate.start().waitFor(), is(0));
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        Path certificate = pem("CERTIFICATE", keys.getCertificate("own").getEncoded());
        Tls tls = Tls.read(
                certificate,
                pem("PRIVATE KEY", keys.getKey("own", "secret".toCharArray()).getEncoded()));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(keys);
        SSLContext https = SSLContext.getInstance("TLS");
        https.init(null, trust.getTrustManagers(), null);
        try (Served served = new Served(Served.NOTHING_OUTSIDE, options(tls, 5, Duration.ofHours(1)))) {
            for (String negotiation : List.of("postgres", "direct")) {
                try (Connection db = served.connect(
                        "sslmode=verify-full", "sslrootcert=" + certificate, "sslNegotiation=" + negotiation)) {
                    assertThat(rows(db, "SHOW server_version").get(0), startsWith("15."));
                }
            }
            assertThat(
                    status(
                            https.getSocketFactory().createSocket(LOOPBACK, served.server.port()),
                            "Host: db.example",
                            LOGIN),
                    is("404"));
        }
    }

    private Path pem(String kind, byte[] content) throws IOException {
        String text = "-----BEGIN %s-----%n%s%n-----END %1$s-----%n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(content));
        return Files.writeString(folder.resolve(kind.replace(' ', '-') + ".pem"), text);
    }
}
