-- Inserts, indexes, joins, grouping, sorting, window functions, updates and deletes.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, region INT);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INT, amount REAL, note TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
  INSERT INTO customer SELECT i, printf('customer %x', i * 2654435761 % 1000003), i % 17 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
  INSERT INTO sale SELECT i, i * 7919 % 5000 + 1, i * 104729 % 9973 / 4.0, hex(i * i) FROM n;
CREATE INDEX sale_by_customer ON sale(customer, amount);
CREATE INDEX customer_by_name ON customer(name);

SELECT region, count(*), sum(amount), max(note) FROM sale JOIN customer ON customer = customer.id
  GROUP BY region ORDER BY 3 DESC LIMIT 5;
SELECT count(DISTINCT amount), count(*) FILTER (WHERE note LIKE '%3539%') FROM sale;
SELECT name, (SELECT max(amount) FROM sale WHERE customer = customer.id) AS best FROM customer
  ORDER BY best DESC, name LIMIT 3;
SELECT max(running) FROM
  (SELECT sum(amount) OVER (PARTITION BY customer ORDER BY amount ROWS 2 PRECEDING) AS running FROM sale);

UPDATE sale SET amount = amount * 1.5, note = lower(note) || '!' WHERE id % 4 = 0;
DELETE FROM sale WHERE customer IN (SELECT id FROM customer WHERE region < 4);
SELECT count(*), total(amount), total(length(note)) FROM sale;
PRAGMA integrity_check;
