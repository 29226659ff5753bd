CREATE NAMESPACE v

CREATE TABLE v.t (id INT, n BIGINT, d DOUBLE, f FLOAT, price DECIMAL(9, 2), s STRING, born DATE, seen TIMESTAMP_NTZ,
  sent TIMESTAMP, ok BOOLEAN, tags ARRAY<STRING>, place STRUCT<city: STRING, zip: INT>, `odd "name"` STRING) USING iceberg

INSERT INTO v.t VALUES
  (1, 7, 2.5, 0.1, 19.95, 'a_b', DATE '2024-02-29', TIMESTAMP_NTZ '2024-02-29 23:59:59.999999',
    TIMESTAMP '2024-03-01 00:30:00+02:00', true, array('x', 'y'), struct('Oslo', 150), 'q'),
  (2, -7, -2.5, -1.5, -0.55, ' \tÉté 🐋\t ', DATE '1969-12-31', TIMESTAMP_NTZ '1969-12-31 01:02:03',
    TIMESTAMP '2024-02-29 23:00:00Z', false, array(NULL, 'z'), struct(NULL, 7), ''),
  (3, 9007199254740993, double('NaN'), float('NaN'), 2.50, 'a\\b%', DATE '2027-01-03', TIMESTAMP_NTZ '2027-01-03 00:00:00',
    NULL, true, array('only', 'one'), NULL, 'it\'s'),
  (4, 7, double('-Infinity'), 16777216, 9999999.99, 'axb', NULL, NULL, NULL, NULL, NULL, struct('Rome', NULL), NULL),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (6, 2, 0, 0, 0, '', DATE '2024-02-29', TIMESTAMP_NTZ '2024-02-29 00:00:00', NULL, false, NULL, NULL, 'Q')

CREATE TABLE v.u USING iceberg AS SELECT * FROM VALUES (1, 'one'), (1, 'uno'), (3, NULL), (9, 'nine'), (NULL, 'none') AS u (id, word)

CREATE TABLE v.numbers USING iceberg AS
SELECT id, (id - 1000) / 1000 AS x, (rand(1) - 0.5) * power(10, id % 16 - 8) AS y, CAST((id - 1000) / 200 AS DECIMAL(9, 3)) AS z
FROM range(0, 2000, 1, 1)

CREATE TABLE v.letters USING iceberg AS
SELECT id, decode(unhex(lpad(hex(id), 4, '0')), 'UTF-16BE') AS c FROM range(1, 12300) WHERE id NOT BETWEEN 7296 AND 7311
