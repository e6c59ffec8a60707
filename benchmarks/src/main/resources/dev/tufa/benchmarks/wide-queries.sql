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
-- distinct-text
SELECT count(DISTINCT url), count(DISTINCT note) FROM event WHERE id > {round};
-- case-pivot
SELECT account % 100 AS bucket, sum(CASE WHEN kind = 'kind 1' THEN amount END), sum(CASE WHEN kind IN ('kind 2', 'kind 3') THEN amount ELSE 0 END), count(CASE WHEN flagged THEN 1 END), avg(coalesce(score, 0)) FROM event WHERE id > {round} GROUP BY 1 ORDER BY 1;
-- concatenate
SELECT max(a.email || ' ' || e.kind || ' ' || e.id), count(*) FROM event e JOIN account a ON a.id = e.account WHERE e.id > {round};
-- cast-text
SELECT sum(split_part(url, '=', 2)::INTEGER), max(length(amount::TEXT)), min(happened::DATE::TEXT) FROM event WHERE id > {round};
-- lower-groups
SELECT lower(trim(right(note, 20))) AS tail, count(*) AS n FROM event WHERE id > {round} GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- regex-filter
SELECT count(*) FROM event WHERE url ~ '.*/[0-9]*7/item.id=1[0-9]+' AND id > {round};
-- like-many
SELECT count(*) FROM event WHERE (url LIKE '%category/1_/%' OR note LIKE '%late and%' OR url LIKE '%=99%') AND id > {round};
-- latest-row
SELECT count(*), sum(amount) FROM (SELECT DISTINCT ON (account) account, amount FROM event WHERE id > {round} ORDER BY account, happened DESC, id) AS latest;
-- sessions
SELECT sum(starts), count(*) FROM (SELECT CASE WHEN happened - lag(happened) OVER (PARTITION BY account ORDER BY happened, id) > INTERVAL '30 days' THEN 1 ELSE 0 END AS starts FROM event WHERE id > {round}) AS marked;
-- share-of-group
SELECT max(share) FROM (SELECT score / sum(score) OVER (PARTITION BY kind) AS share FROM event WHERE id > {round}) AS shares;
-- ntile
SELECT tile, min(score), max(score) FROM (SELECT score, ntile(10) OVER (ORDER BY score, id) AS tile FROM event WHERE score IS NOT NULL AND id > {round}) AS tiles GROUP BY tile ORDER BY tile;
-- rank-overall
SELECT id, place FROM (SELECT id, rank() OVER (ORDER BY amount DESC NULLS LAST) AS place FROM event WHERE id > {round}) AS ranked WHERE place <= 15 ORDER BY id;
-- cohorts
WITH firsts AS (SELECT account, date_trunc('month', min(happened)) AS cohort FROM event WHERE id > {round} GROUP BY account) SELECT cohort::DATE, date_trunc('month', happened)::DATE, count(DISTINCT e.account) FROM event e JOIN firsts f ON f.account = e.account GROUP BY 1, 2 ORDER BY 1, 2;
-- funnel
SELECT count(DISTINCT a.account) FROM event a WHERE a.kind = 'kind 1' AND a.id > {round} AND EXISTS (SELECT 1 FROM event b WHERE b.account = a.account AND b.kind = 'kind 2' AND b.happened > a.happened);
-- median-per-key
SELECT count(*), sum(middle) FROM (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY score) AS middle FROM event WHERE id > {round} GROUP BY account) AS medians;
-- cube
SELECT kind, flagged, extract(year FROM happened) AS y, count(*), avg(amount) FROM event WHERE id > {round} GROUP BY CUBE (kind, flagged, extract(year FROM happened)) ORDER BY 1, 2, 3, 4;
-- six-key-groups
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM event WHERE id > {round} GROUP BY account, kind, flagged, visit, amount, happened) AS fine;
-- intersect-text
SELECT count(*) FROM (SELECT url FROM event WHERE id % 2 = 0 INTERSECT SELECT url FROM event WHERE id % 5 = 0 AND id > {round}) AS common;
-- two-key-join
SELECT count(*), sum(b.amount) FROM event a JOIN event b ON a.account = b.account AND a.kind = b.kind WHERE a.flagged AND a.id > {round};
-- or-join
SELECT count(*) FROM account a JOIN account b ON a.id = b.referrer OR a.email = b.email WHERE a.id BETWEEN {round} AND 2000 AND b.id <= 20000;
-- left-join-counts
SELECT n, count(*) FROM (SELECT a.id, count(e.id) AS n FROM account a LEFT JOIN event e ON e.account = a.id AND e.amount > 100 + {round} GROUP BY a.id) AS counted GROUP BY n ORDER BY n;
-- lateral-top
SELECT count(*), sum(t.amount) FROM account a, LATERAL (SELECT amount FROM event e WHERE e.account = a.id ORDER BY score DESC NULLS LAST, id LIMIT 3) AS t WHERE a.country = 'country 9' AND a.id > {round};
-- scalar-subqueries
SELECT sum((SELECT max(amount) FROM event e WHERE e.account = a.id)), sum((SELECT count(*) FROM account r WHERE r.referrer = a.id)) FROM account a WHERE id > {round};
-- in-list
SELECT count(*), sum(amount) FROM event WHERE account IN (5, 77, 1234, 9876, 20001, 45000, 45001, 67890, 99999, 100 + {round}) OR visit IN (1000000007, 2000000014);
-- histogram
SELECT floor(score / 50) AS bin, count(*), round(avg(amount), 2) FROM event WHERE id > {round} GROUP BY 1 ORDER BY 1;
-- hours
SELECT date_trunc('hour', happened) AS hour, count(*) AS n FROM event WHERE happened >= TIMESTAMP '2022-06-01' AND id > {round} GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- calendar
SELECT count(*), sum(n) FROM generate_series(0, 729) AS days(d) LEFT JOIN (SELECT happened::DATE AS day, count(*) AS n FROM event WHERE id > {round} GROUP BY 1) AS daily ON day = DATE '2022-01-01' + d::INTEGER;
-- ratios
SELECT avg(amount / nullif(account, 0)), sum(greatest(amount, 500) - least(amount, 20)), sum(abs(score - 700)) FROM event WHERE id > {round};
-- digest
SELECT min(md5(email)), max(md5(email || {round})) FROM account;
-- arrays
SELECT count(*), sum(length(word)) FROM (SELECT unnest(string_to_array(note, ' ')) AS word FROM event WHERE id % 10 = 0 AND id > {round}) AS words;
-- whole-rows
SELECT * FROM event WHERE url LIKE '%id=12345%' AND id > {round} ORDER BY happened, id LIMIT 10;
-- first-by-text
SELECT url, id FROM event WHERE id > {round} ORDER BY url DESC, id LIMIT 10;
-- next-page
SELECT id, url, note FROM event WHERE id > 700000 + {round} ORDER BY id LIMIT 50;
-- bounds
SELECT min(happened), max(happened), min(id), max(amount), count(*) + {round} FROM event;
-- small-window
SELECT id, sum(high) OVER (PARTITION BY label ORDER BY id) FROM band WHERE id > {round} ORDER BY id;
-- small-exists
SELECT count(*) FROM band a WHERE NOT EXISTS (SELECT 1 FROM band b WHERE b.low = a.high + {round});
-- above-own-average
SELECT count(*) FROM event e WHERE id > {round} AND amount > (SELECT 1.5 * avg(amount) FROM event o WHERE o.account = e.account);
-- latest-per-key
SELECT count(*), sum(amount) FROM (SELECT DISTINCT ON (account) account, amount FROM event WHERE id > {round} ORDER BY account, happened DESC, id) AS latest;
-- duplicate-urls
SELECT count(*), max(n) FROM (SELECT url, count(*) AS n FROM event WHERE id > {round} GROUP BY url HAVING count(*) > 1) AS repeated;
-- z-scores
SELECT count(*) FROM (SELECT (score - avg(score) OVER w) / stddev_samp(score) OVER w AS z FROM event WHERE id > {round} WINDOW w AS (PARTITION BY kind)) AS scored WHERE abs(z) > 1.5;
-- two-windows
SELECT sum(a), sum(b) FROM (SELECT row_number() OVER (PARTITION BY account ORDER BY id) AS a, dense_rank() OVER (PARTITION BY kind ORDER BY amount) AS b FROM event WHERE id > {round}) AS ranked;
-- day-over-day
SELECT day, total - lag(total) OVER (ORDER BY day) FROM (SELECT happened::DATE AS day, sum(amount) AS total FROM event WHERE id > {round} GROUP BY 1) AS days ORDER BY day;
-- calendar-gaps
SELECT count(*), count(n) FROM generate_series(0, 999) AS g(d) LEFT JOIN (SELECT happened::DATE AS day, count(*) AS n FROM event WHERE flagged AND id > {round} GROUP BY 1) AS busy ON day = DATE '2022-01-01' + d::INTEGER;
-- replace-text
SELECT max(length(replace(replace(note, 'more', 'fewer'), ' ', '_'))), min(upper(left(note, 12))) FROM event WHERE id > {round};
-- pad-and-reverse
SELECT count(DISTINCT reverse(lpad(account::TEXT, 8, '0'))) FROM event WHERE id > {round};
-- hash-text
SELECT min(md5(email)), max(md5(email || country)) FROM account WHERE id > {round};
-- either-pattern
SELECT count(*) FROM event WHERE id > {round} AND (url LIKE '%/category/1_/%' OR note ILIKE '%REFUNDED%');
-- position
SELECT avg(position('item' IN url)), max(substring(url FROM 9 FOR 6)) FROM event WHERE id > {round};
-- join-on-expression
SELECT count(*), sum(e.amount) FROM event e JOIN account a ON a.id = e.visit % 100000 AND a.joined < e.happened::DATE - 400 WHERE e.id > {round};
-- two-hops
SELECT top.country, count(*) FROM event e JOIN account a ON a.id = e.account LEFT JOIN account r ON r.id = a.referrer LEFT JOIN account top ON top.id = r.referrer WHERE e.id > {round} GROUP BY 1 ORDER BY 1;
-- pairs-in-visit
SELECT x.kind, y.kind, count(*) FROM event x JOIN event y ON x.visit = y.visit AND x.id < y.id WHERE x.id > {round} GROUP BY 1, 2 ORDER BY 1, 2;
-- exists-or
SELECT count(*) FROM account a WHERE a.id > {round} AND (country = 'country 4' OR EXISTS (SELECT 1 FROM event e WHERE e.account = a.id AND e.flagged));
-- array-per-key
SELECT sum(array_length(kinds, 1)) FROM (SELECT array_agg(DISTINCT kind) AS kinds FROM event WHERE id > {round} GROUP BY account) AS lists;
-- split-words
SELECT word, count(*) FROM (SELECT unnest(string_to_array(note, ' ')) AS word FROM event WHERE id BETWEEN {round} AND 100000) AS words GROUP BY word ORDER BY 2 DESC, 1 LIMIT 5;
-- quartiles
SELECT kind, percentile_disc(0.25) WITHIN GROUP (ORDER BY amount), percentile_disc(0.75) WITHIN GROUP (ORDER BY amount) FROM event WHERE id > {round} GROUP BY kind ORDER BY kind;
-- sum-distinct
SELECT flagged, sum(DISTINCT amount), avg(score) FROM event WHERE id > {round} GROUP BY flagged ORDER BY flagged;
-- clamp
SELECT sum(greatest(least(amount, 800), 100)), sum(floor(score / 7)), sum(sign(amount - 500)), max(power(score, 1.5)) FROM event WHERE id > {round};
-- time-spans
SELECT avg(extract(epoch FROM last - first)) FROM (SELECT min(happened) AS first, max(happened) AS last FROM event WHERE id > {round} GROUP BY visit) AS visits;
-- add-months
SELECT count(*) FROM event WHERE id > {round} AND date_trunc('week', happened + INTERVAL '3 months') > TIMESTAMP '2023-02-01 00:00:00';
-- deep-page
SELECT id, kind, amount FROM event WHERE id > {round} ORDER BY amount DESC, id LIMIT 20 OFFSET 400000;
-- group-by-double
SELECT count(*), max(n) FROM (SELECT score, count(*) AS n FROM event WHERE id > {round} GROUP BY score) AS scores;
-- row-in
SELECT count(*) FROM event WHERE id > {round} AND (account, amount) IN (SELECT account, max(amount) FROM event GROUP BY account);
-- running-max-text
SELECT count(DISTINCT m) FROM (SELECT max(kind) OVER (PARTITION BY account ORDER BY id) AS m FROM event WHERE id > {round}) AS running;
