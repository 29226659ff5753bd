SELECT * FROM v.t

SELECT id, n / 2 AS a, n % 4 AS b, -id * 3 + 1 AS c, d / 2 AS e, f * 3 AS g, f + 0.1 AS h, id + d AS i, abs(n) AS j,
  price * price AS k, price + n AS l, price - 0.005 AS m, 1e2 * price AS o, 2 - -id AS p FROM v.t

SELECT id, d > 1 AS a, d = d AS b, d <> d AS c, 1 <= d AS e, f = 0.1 AS g, f = 16777217 AS h, price IN (2.5, 0) AS i,
  d BETWEEN 0 AND d AS j, d IS DISTINCT FROM f AS k, n = 9007199254740992e0 AS l, n NOT IN (7, NULL) AS m,
  price = 2.5 AS o, s < 'b' AS p, NOT ok OR n > 2 AND d < 0 AS q, d > CAST(NULL AS DOUBLE) AS r FROM v.t

SELECT id, CAST(price AS INT) AS a, CAST(price AS DECIMAL(9, 1)) AS b, CAST(n AS DOUBLE) AS c, CAST(ok AS INT) AS e,
  CAST(seen AS DATE) AS g, CAST(d AS REAL) AS h, CAST(NULL AS DATE) AS i, CAST('2024-01-02' AS DATE) AS j FROM v.t

SELECT id, round(x, 2) AS a, round(x) AS b, round(y, 3) AS c, round(y, 8) AS d, round(z, 2) AS e, round(z) AS f,
  CAST(x * 2 AS INT) AS g, CAST(y AS BIGINT) AS h, CAST(z AS BIGINT) AS i, CAST(z AS DOUBLE) AS j, CAST(z AS REAL) AS k
FROM v.numbers

SELECT id, concat(s, '!', s) AS a, s || 'é' AS b, length(s) AS c, trim(s) AS e, ltrim(s) AS g, rtrim(s) AS h,
  substr(s, 2) AS i, substring(s, 3, 5) AS j, upper(s) AS k, lower(s) AS l, replace(s, 'a', 'bb') AS m,
  s LIKE 'a\_b' AS o, s LIKE 'a_b' AS p, s NOT LIKE '%!%' ESCAPE '!' AS q, 'a\nb' AS r, round(d, 1) AS w FROM v.t

SELECT id, trim(c) AS a, CASE WHEN id NOT IN (304, 411, 612, 931) THEN lower(c) END AS b,
  CASE WHEN id NOT IN (223, 329, 411, 496, 612, 912, 944, 1415) AND id NOT BETWEEN 7830 AND 8188 THEN upper(c) END AS d FROM v.letters

SELECT id, year(born) AS a, quarter(born) AS b, month(seen) AS c, day(seen) AS e, hour(seen) AS g,
  EXTRACT(MINUTE FROM seen) AS h, born = seen AS i, born >= DATE '2024-02-29' AS j,
  sent < TIMESTAMP '2024-02-29 23:45:00+01:00' AS k, sent = TIMESTAMP '2024-02-29 23:00:00 UTC' AS l FROM v.t

SELECT id, CASE n WHEN 7 THEN price WHEN -7 THEN 1 END AS a, CASE WHEN ok THEN 1 WHEN d > 0 THEN d ELSE 0.5 END AS b,
  coalesce(n, id, 0) AS c, nullif(n, 7) AS e, if(ok, s, 'no') AS g, nullif(d, d) AS h, tags[1] AS i, place.city,
  t.place.zip FROM v.t

SELECT count(*) AS a, count(s) AS b, count(DISTINCT n) AS c, sum(n) AS e, sum(price) AS g, avg(id) AS h, max(d) AS i,
  min(d) AS j, max(s) AS k, count_if(ok) AS l, bool_or(ok) AS m, sum(f) FILTER (WHERE id < 3) AS o, min(born) AS p,
  coalesce(sum(price), 0) - sum(price * id) AS q FROM v.t

SELECT count(*) AS a, sum(n) AS b, count_if(ok) AS c, max(d) AS e, avg(n) AS g FROM v.t WHERE id > 100

SELECT n % 2 AS odd, ok, count(*) AS c FROM v.t GROUP BY n % 2, 2 HAVING sum(id) > 1

SELECT id, row_number() OVER (ORDER BY n, id) AS a, rank() OVER (ORDER BY n DESC) AS b, dense_rank() OVER (ORDER BY d) AS c,
  rank() OVER (ORDER BY d DESC) AS e, lag(s) OVER (ORDER BY id) AS g, lead(n, 2) OVER (PARTITION BY ok ORDER BY id) AS h,
  sum(id) OVER (ORDER BY n) AS i, max(d) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS j,
  count(*) OVER () AS k FROM v.t

SELECT id, n FROM v.t ORDER BY n, 1 LIMIT 3

SELECT -id AS id FROM v.t ORDER BY id LIMIT 2

SELECT DISTINCT n FROM v.t ORDER BY n DESC NULLS FIRST LIMIT 2

SELECT * FROM (SELECT s, id FROM v.t) a FULL JOIN v.u USING (id)

SELECT a.id, b.word, c.id AS other FROM v.t a LEFT JOIN monodon.v.u b ON a.id = b.id RIGHT JOIN v.u c ON c.word = b.word

SELECT v.t.id, U.Word AS word FROM v.t, v.u WHERE T.ID = u.id

WITH u AS (SELECT id + 1 AS id FROM v.u), w (k) AS (SELECT id FROM u)
SELECT id, (SELECT max(word) FROM v.u WHERE u.id = t.id) AS a,
  ((SELECT min(k) FROM w) + 1) * 2 AS c FROM v.t WHERE NOT EXISTS (SELECT 1 FROM w WHERE k = t.id + 1)

SELECT price AS a FROM v.t UNION ALL SELECT id FROM v.u UNION SELECT 1 INTERSECT SELECT id FROM v.t

(SELECT id FROM v.u EXCEPT ALL SELECT id FROM v.t) ORDER BY id LIMIT 2

SELECT id, 1 AS test FROM v.t WHERE n IN (SELECT id + 6 FROM v.u) OR ok
UNION ALL SELECT id, 2 FROM v.t WHERE id NOT IN (SELECT id FROM v.u)
UNION ALL SELECT id, 3 FROM v.t WHERE n NOT IN (SELECT id + 6 FROM v.u WHERE id > 0) AND (ok OR id > 2)
UNION ALL SELECT id, 4 FROM v.t GROUP BY id HAVING id NOT IN (SELECT id FROM v.u WHERE id > 0)

SELECT id, 1 AS test FROM v.t WHERE d > 1 UNION ALL SELECT id, 2 FROM v.t WHERE NOT d <= 1
UNION ALL SELECT id, 3 FROM v.t WHERE d NOT BETWEEN 0 AND 3 UNION ALL SELECT id, 4 FROM v.t WHERE f <> 0
UNION ALL SELECT a.id, 5 FROM v.t a JOIN v.t b ON a.d = b.d UNION ALL SELECT id, 6 FROM v.t WHERE f > 0.1

SELECT id, (SELECT count(*) FROM v.u WHERE u.id = t.id) AS a, EXISTS (SELECT 1 FROM v.u WHERE u.id = t.n) AS b,
  CAST(ok AS BIGINT) AS c, substr(s, 20) AS e, substr(s, 1, 0) AS g FROM v.t

trino: SELECT id, id IN (SELECT id FROM v.u) AS a FROM v.t

spark: SELECT id, d IN (2.5, d) AS p, "text" AS a, `odd "name"` = 'it\'s' AS b, tags[0] AS c, n DIV 2 AS e, n <=> NULL AS g, n == 7L AS h,
  1.5D + 1.5BD AS i, born > '2024-01-01' AS j, nvl(s, "it's") AS k, CAST(n AS STRING) AS l, startswith(s, 'a') AS m,
  id + 1 AS next, next * 2 AS twice, seen > TIMESTAMP_NTZ '2024-02-29 00:00:00' AS o /* a comment */ FROM v.t

spark: SELECT ok AS kind, count(*) AS c FROM v.t GROUP BY kind HAVING c > 1

spark: SELECT t.id FROM v.t LEFT ANTI JOIN v.u ON t.id = u.id LEFT SEMI JOIN v.numbers ON numbers.id = t.id * 400

spark: SELECT id FROM v.t ORDER BY id LIMIT 2 OFFSET 1

trino: SELECT id, "odd ""name""" = 'it''s' AS a, CAST(n AS VARCHAR) AS b, starts_with(s, 'a') AS c, d / 0 AS e,
  date_trunc('week', born) AS g, date_trunc('hour', seen) AS h, seen > TIMESTAMP '2024-02-29 00:00:00' AS i,
  if(ok, 1) AS j, DECIMAL '1.50' AS k FROM v.t

trino: SELECT id FROM v.t ORDER BY id OFFSET 1 LIMIT 2
