CREATE TABLE account (id INTEGER NOT NULL PRIMARY KEY, email TEXT, country TEXT, joined DATE, referrer INTEGER, balance DECIMAL(30,6));
INSERT INTO account
SELECT i, 'user' || (i::BIGINT * 7919 % 1000003) || '@host' || (i % 97) || '.example',
       CASE WHEN i % 23 > 0 THEN 'country ' || (i::BIGINT * i % 61) END, DATE '2015-01-01' + (i::BIGINT * 31 % 3000)::INTEGER,
       CASE WHEN i > 1 THEN 1 + (i - 2) / 3 END, (i::BIGINT * 104729 % 1000000007)::DECIMAL(30,0) * 1234567.000321
FROM generate_series(1, {rows} / 10) AS g(i);
CREATE TABLE event (id BIGINT NOT NULL, account INTEGER, happened TIMESTAMP, kind TEXT, url TEXT, note TEXT, amount DECIMAL(12,2), score DOUBLE PRECISION, flagged BOOLEAN, visit BIGINT);
INSERT INTO event
SELECT i, CASE WHEN h % 19 > 0 THEN 1 + h / 7 % ({rows} / 10) END,
       TIMESTAMP '2022-01-01 00:00:00' + (h / 11 % 63000000) * INTERVAL '1 second', 'kind ' || (h % 12),
       'https://shop' || (h % 40) || '.example/category/' || (h / 13 % 500) || '/item?id=' || (h / 17 % 200000),
       CASE WHEN h % 5 > 0 THEN 'Order ' || h || ' was ' || CASE h % 3 WHEN 0 THEN 'shipped late' WHEN 1 THEN 'Refunded in full' ELSE 'delivered' END || repeat(' and more words', (h % 9)::INTEGER) END,
       CASE WHEN h % 11 > 0 THEN (h / 3 % 100000) * 0.01 END, CASE WHEN h % 7 > 0 THEN (h % 100003)::DOUBLE PRECISION / 64 END,
       h % 101 = 0, h / 29 % ({rows} / 2) * 1000000007
FROM (SELECT i, (i::BIGINT * 48271 % 2147483647) * (i % 1009 + 16807) % 2147483647 AS h FROM generate_series(1, {rows}) AS g(i)) AS hashed;
CREATE TABLE band (id INTEGER NOT NULL PRIMARY KEY, label TEXT, low DECIMAL(12,2), high DECIMAL(12,2));
INSERT INTO band SELECT i, 'band ' || (i % 10), (i - 1) * 10, i * 10 FROM generate_series(1, 100) AS g(i);
CREATE TABLE campaign (id INTEGER NOT NULL PRIMARY KEY, opens TIMESTAMP, closes TIMESTAMP);
INSERT INTO campaign
SELECT i, TIMESTAMP '2022-01-01 00:00:00' + i * INTERVAL '3 hours', TIMESTAMP '2022-01-01 04:00:00' + i * INTERVAL '3 hours'
FROM generate_series(1, 5000) AS g(i);
ANALYZE;
