-- nullable
SELECT kind, count(amount), sum(amount), avg(score), min(happened), count(*) FILTER (WHERE flagged) FROM event WHERE id > {round} GROUP BY kind ORDER BY kind;
-- many-groups
SELECT visit, count(*) AS n, sum(amount) FROM event WHERE id > {round} GROUP BY visit ORDER BY n DESC, visit LIMIT 10;
-- text-groups
SELECT url, count(*) AS n FROM event WHERE id > {round} GROUP BY url ORDER BY n DESC, url LIMIT 10;
-- two-key-groups
SELECT account, kind, max(score) AS best FROM event WHERE id > {round} GROUP BY account, kind ORDER BY best DESC NULLS LAST, account, kind LIMIT 10;
-- count-distinct
SELECT kind, count(DISTINCT account), count(DISTINCT visit) FROM event WHERE id > {round} GROUP BY kind ORDER BY kind;
-- rollup
SELECT country, kind, sum(amount), count(*) FROM event e JOIN account a ON a.id = e.account WHERE e.id > {round} GROUP BY ROLLUP (country, kind) ORDER BY 1, 2, 4;
-- statistics
SELECT kind, stddev_samp(score), corr(score, amount), percentile_cont(0.5) WITHIN GROUP (ORDER BY score) FROM event WHERE id > {round} GROUP BY kind ORDER BY kind;
-- string-agg
SELECT max(length(kinds)), count(*) FROM (SELECT string_agg(kind, ',' ORDER BY id) AS kinds FROM event WHERE id > {round} GROUP BY account) AS lists;
-- long-strings
SELECT sum(length(note)), min(upper(note)), count(*) FILTER (WHERE position('late' IN note) > 0) FROM event WHERE id > {round};
-- string-functions
SELECT split_part(url, '/', 3) AS host, max(replace(substring(note, 7, 20), ' ', '_')) FROM event WHERE id > {round} GROUP BY host ORDER BY host;
-- ilike
SELECT count(*) FROM event WHERE note ILIKE '%refunded%' AND id > {round};
-- regex-match
SELECT count(*) FROM event WHERE regexp_replace(url, '^https://([^/]+)/.*$', '\1') = 'shop{round}.example';
-- wide-decimals
SELECT country, sum(balance * 1.07), avg(balance), max(balance - {round}) FROM account GROUP BY country ORDER BY country;
-- arithmetic
SELECT sum(round(amount * 1.19, 2)), avg(sqrt(score) + ln(score + 1)), sum(amount::DOUBLE PRECISION / (score + 1)) FROM event WHERE id > {round};
-- dates
SELECT date_trunc('month', happened)::DATE AS month, extract(dow FROM happened) AS day, count(*) FROM event WHERE id > {round} GROUP BY 1, 2 ORDER BY 1, 2;
-- date-arithmetic
SELECT count(*), avg(happened::DATE - joined) FROM event e JOIN account a ON a.id = e.account WHERE happened < joined + INTERVAL '2 years' AND e.id > {round};
-- top-per-group
SELECT count(*), sum(amount) FROM (SELECT amount, row_number() OVER (PARTITION BY account ORDER BY happened DESC, id) AS n FROM event WHERE id > {round}) AS ranked WHERE n <= 2;
-- running-total
SELECT max(total), avg(gap) FROM (SELECT sum(amount) OVER w AS total, score - lag(score) OVER w AS gap FROM event WHERE id > {round} WINDOW w AS (PARTITION BY kind ORDER BY id)) AS running;
-- moving-window
SELECT sum(mean), sum(peak) FROM (SELECT avg(score) OVER w AS mean, max(amount) OVER w AS peak FROM event WHERE id > {round} WINDOW w AS (ORDER BY id ROWS BETWEEN 50 PRECEDING AND CURRENT ROW)) AS moving;
-- union
SELECT count(*) FROM (SELECT account, kind FROM event WHERE id > {round} UNION SELECT id, country FROM account) AS pairs;
-- except
SELECT count(*) FROM (SELECT visit FROM event WHERE id % 2 = 0 EXCEPT SELECT visit FROM event WHERE id % 3 = 0 AND id > {round}) AS rest;
-- self-join
SELECT count(*), sum(a.amount - b.amount) FROM event a JOIN event b ON a.visit = b.visit AND a.id < b.id WHERE a.id > {round};
-- text-join
SELECT count(*) FROM event a JOIN (SELECT DISTINCT url FROM event WHERE flagged AND id > {round}) AS b ON a.url = b.url;
-- full-join
SELECT count(*), count(a.id), count(e.id) FROM account a FULL JOIN (SELECT * FROM event WHERE score > 1400 + {round}) AS e ON a.id = e.account;
-- not-in
SELECT count(*) FROM account WHERE id NOT IN (SELECT account FROM event WHERE account IS NOT NULL AND amount > 900 + {round});
-- correlated
SELECT count(*) FROM event e WHERE amount > (SELECT 1.5 * avg(amount) FROM event o WHERE o.account = e.account) AND id > {round};
-- band-join
SELECT label, count(*) FROM event e JOIN band b ON amount >= low AND amount < high WHERE e.id > {round} GROUP BY label ORDER BY label;
-- range-join
SELECT count(*), sum(c.id) FROM event e JOIN campaign c ON happened BETWEEN opens AND closes WHERE kind = 'kind 3' AND e.id > {round};
-- recursive-tree
WITH RECURSIVE tree(id, depth) AS (SELECT id, {round} FROM account WHERE referrer IS NULL UNION ALL SELECT a.id, depth + 1 FROM account a JOIN tree t ON a.referrer = t.id) SELECT depth, count(*) FROM tree GROUP BY depth ORDER BY depth;
-- recursive-count
WITH RECURSIVE up(n) AS (SELECT {round} UNION ALL SELECT n + 1 FROM up WHERE n < 2000) SELECT sum(n) FROM up;
-- top-n
SELECT id, note FROM event WHERE id > {round} ORDER BY score DESC NULLS LAST, id LIMIT 20;
-- sort-text
SELECT id FROM event WHERE id > {round} ORDER BY url, id LIMIT 5 OFFSET 500000;
-- million-rows
SELECT id, kind, score FROM event WHERE id > {round} ORDER BY id;
-- point
SELECT email, joined FROM account WHERE id = 77 + {round};
-- small-group
SELECT label, sum(high) FROM band WHERE low > {round} GROUP BY label ORDER BY label;
-- small-join
SELECT a.id, b.label FROM band a JOIN band b ON a.high = b.low WHERE a.id > {round} ORDER BY a.id;
