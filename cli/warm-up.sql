-- Run once after each build, to record the classes that most statements load.
CREATE TABLE a (id INTEGER PRIMARY KEY, name TEXT, price DECIMAL(10, 2), sold DATE);
INSERT INTO a VALUES (1, 'x', 1.50, DATE '2024-01-31'), (2, NULL, 2, '2024-02-01');
SELECT 1;
SELECT x.name, count(*), sum(y.price * 2), rank() OVER (ORDER BY x.name)
FROM a x LEFT JOIN a y ON x.id = y.id + 1
WHERE x.sold > DATE '2024-01-01' AND x.name LIKE 'x%' AND x.id IN (SELECT id FROM a WHERE price < 9)
GROUP BY x.name ORDER BY 2 DESC LIMIT 5;
EXPLAIN SELECT * FROM a ORDER BY name;
