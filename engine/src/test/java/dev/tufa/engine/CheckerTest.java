package dev.tufa.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.tufa.spi.SqlState;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckerTest {
    /** Each error is marked «so», or «so→with its suggestion», and each warning ‹so›. */
    private static final String MARKED = """
            select «nme→name», «lenght→length»(city), «1 + 'a'» from customers c where «c.idd→c.id» > 3 and «name» order by «zz», «9»
            select a, «o.totl→o.total», «x.y», x.z from «nosuch» n join orders o on «o.zz» = n.k join customers using (id) where id = 1
            with w as (select «zz» from orders), v as (select w.q, «o.zz» from w, orders o) select v.a, upper(b), «c.zz» from v, customers c
            select upper(«zz») as u from customers group by u having sum(«scor→score») > 1 order by u
            select «name», city, «zz» from customers group by id + 1
            select «zz» from orders union select «yy» from customers
            select 1 from orders o where («zz», id) in (select id, «yy» from customers where id = «o.zz») and exists (table «zz»)
            select rank() over (partition by «p1» order by «p2»), sum(«p3») filter (where «p4») from orders
            select (select max(«o.zz» + «c.zz») from customers c), s.k from orders o, lateral (select «o.yy» k) s
            insert into orders (id, «totl→total», big) values («true», «zz», 1), (1, default, 2) returning «yy»
            with w as (select 1) update orders set «totl→total» = 1, id = «true», big = default where «zz»
            update «ordrs→orders» set a = b, c = «zzzz(1)» where d
            «selct→SELECT» 1; select id «form→FROM» orders; select 1 from orders «ordr→ORDER» by 1; select 1 «+»
            select «"note"→"Note"», «cst→cust».id from orders, lateral (select orders.id) cust
            create table a (x «intt→INT»); insert into a values (1); create view b as table a; table b; table «c»
            alter table orders add k «zzz»; select k, «zz» from orders
            alter table orders add k int; select k from orders; drop table customers; table «customers»
            begin; create table q as select 1 as "A b"; select "A b" from q; rollback; table «q»
            attach 'jdbc:none:' as pg; table pg.t; copy orders to 'none.csv'; select * from 'none.csv'; select ? + ?
            create view pv(@t table(k int)) as select «zz» from @t; select * from pv(orders)
            @a := select «zz» from orders; @good := table customers; select «zzzz(1)» from @a; select «nme→name» from @good; table «@god→@good»
            begin script; if true then «selct→SELECT» 1; end if; ‹@u› := 1; create table z (a int); end script; select a, «zz» from z
            select z from temporary_view; set «thread→threads» = 1
            select 1 from orders, ‹customers›; select 1 from orders o join ‹customers c› on o.id = o.big
            update orders set id = 1 from ‹customers›; delete from orders using customers c where c.id = customer_id
            select 1 from orders cross join customers, (select max(id) from customers) m, generate_series(1, 3)
            select 1 from orders, customers c where c.id = 1; select 1 from orders join customers on true
            select 1 from customers where ‹id not in (select customer_id from orders)› and id not in (select id from orders)
            select 1 from customers where id not in (select customer_id from orders where customer_id is not null)
            insert into orders values (‹1.5›, 2.0, ‹1.234›); insert into orders (id) select ‹total› from orders
            update orders set total = total * 1.1, id = round(total), big = ‹total›, customer_id = total::int
            select 1 from orders o join customers c on ‹o.big = c.score› and o.id = c.score
            """;

    private final Database database = new Database();
    private final Connection connection = database.connect();

    @BeforeEach
    void createTables() {
        connection.execute("""
                CREATE TABLE customers (id INT PRIMARY KEY, name TEXT NOT NULL, city TEXT, score REAL);
                CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, total DECIMAL(10, 2), "Note" TEXT, big BIGINT);
                CREATE TEMP TABLE scrap (z SERIAL);
                CREATE VIEW temporary_view AS TABLE scrap
                """);
    }

    @AfterEach
    void close() {
        database.close();
    }

    static List<String> marked() {
        return MARKED.lines().toList();
    }

    private static String plain(String marked) {
        return marked.replaceAll("(→[^»]*)?»|[«‹›]", "");
    }

    @ParameterizedTest
    @MethodSource("marked")
    void findsJustWhatIsMarked(String marked) {
        StringBuilder text = new StringBuilder(plain(marked));
        Checker.check(connection, plain(marked)).stream()
                .sorted(Comparator.comparing(Diagnostic::column).reversed())
                .forEach(found -> text.insert(
                                found.column() - 1 + found.length(),
                                (found.suggestion() == null ? "" : "→" + found.suggestion())
                                        + (found.isError() ? "»" : "›"))
                        .insert(found.column() - 1, found.isError() ? "«" : "‹"));
        assertEquals(marked, text.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select count(c.n‸ from orders o, customers c                              | name
            with w as (select id k from orders), x(q) as (table w) select x.‸ from x  | q
            select 1 from (select city from customers) s where exists (select s.‸     | city
            select 1 from orders o, lateral (select o.id as y) l where l.‸            | y
            select id from orders union select ci‸ from customers                     | city
            select total as amount from orders order by am‸                           | amount
            insert into orders (cu‸                                                   | customer_id
            update orders set "N‸                                                     | "Note"
            create table fresh (aa int); select f.‸ from fresh f                      | aa
            @g := select name from customers; select g.‸ from @g g                    | name
            select 1 from orders where id not l‸                                      | LIKE
            select sum(id) over (pa‸                                                  | PARTITION
            select cast(1 as bi‸                                                      | BIGINT
            select 'ci‸' from customers                                               | ``
            """)
    void completes(String text, String offered) {
        assertEquals(
                offered,
                Completer.complete(connection, text.replace("‸", ""), text.indexOf('‸')).items().stream()
                        .map(Completions.Item::text)
                        .collect(Collectors.joining(" ")));
    }

    @Test
    void anyHalfTypedTextIsTakenWithoutATrace() {
        Object before = connection.catalog().definitions();
        Random random = new Random(9);
        for (String marked : marked()) {
            for (int round = 0; round < Integer.getInteger("rounds", 5); round++) {
                int cut = random.nextInt(plain(marked).length());
                String text = new StringBuilder(plain(marked))
                        .delete(cut, cut + random.nextInt(round % 2 == 0 ? 8 : 200))
                        .toString();
                Checker.check(connection, text)
                        .forEach(found -> assertNotEquals(SqlState.INTERNAL_ERROR, found.state(), text));
                Completions found = Completer.complete(connection, text, cut);
                assertFalse(found.start() > cut || found.end() < cut, text);
            }
        }
        assertEquals(before, connection.catalog().definitions());
    }

    @Test
    void anExcerptHidesTheStringsOfAnAttach() {
        assertEquals(
                "ATTACH '****' AS;\n              ^^",
                Checker.check(connection, "ATTACH 'pw=x' AS;").get(0).excerpt());
    }

    @Test
    void halfASurrogatePairIsAnErrorAtItsPlace() {
        assertEquals(
                List.of(new Diagnostic(
                        Diagnostic.Severity.ERROR,
                        SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                        2,
                        10,
                        1,
                        "the text holds half a surrogate pair",
                        null,
                        "select '😀\uFFFD', '\uFFFD'\n         ^")),
                Checker.check(connection, "select 1;\nselect '😀\uD83D', '\uDE00'"));
        for (String text : List.of("\uDE00", "select 1 -- \uD83D", "select \"\uDE00\uD83D\"")) {
            assertEquals(
                    List.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE),
                    Checker.check(connection, text).stream()
                            .map(Diagnostic::state)
                            .toList());
        }
        assertEquals(List.of(), Checker.check(connection, "select '😀'"));
        String typed = "select '\uD83D'; select cast(1 as bi";
        assertEquals(
                "BIGINT",
                Completer.complete(connection, typed, typed.length())
                        .items()
                        .get(0)
                        .text());
    }
}
