-- Data of the same kind as irregular.sql, with other shapes and queries.
-- files: payments=holdout/spark_payments.parquet merchants=holdout/pyarrow_merchants.parquet disputes=holdout/pyarrow_disputes.parquet

-- monthly
SELECT year(paid) y, month(paid) m, currency, sum(amount) total, count(memo) memos FROM payments GROUP BY 1, 2, 3;
-- text_join
SELECT trade, sum(amount) total, count(*) n FROM payments p LEFT JOIN merchants m ON p.merchant = m.merchant GROUP BY trade;
-- disputed
SELECT reason, currency, max(length(complaint)) longest, sum(amount) total
FROM payments p JOIN disputes d ON p.payment_id = d.payment_id GROUP BY reason, currency;
-- busy_cards
SELECT card, count(DISTINCT merchant) n FROM payments GROUP BY card HAVING count(*) > 1000;
-- above_usual
SELECT count(*) n FROM payments p WHERE amount > (SELECT 2 * min(amount) FROM payments q WHERE q.card = p.card);
-- largest
SELECT merchant, amount FROM (SELECT merchant, amount, rank() OVER (PARTITION BY merchant ORDER BY amount DESC NULLS LAST) r
                              FROM payments) t WHERE r = 1 AND amount > 900000;
-- memos
SELECT count(DISTINCT memo) n FROM payments WHERE lower(memo) LIKE '%köln%';
-- sorted
SELECT memo, payment_id FROM payments WHERE memo IS NOT NULL ORDER BY memo, payment_id;
-- idle
SELECT count(*) n FROM (SELECT merchant FROM merchants EXCEPT SELECT merchant FROM payments WHERE currency = '₹') t;
-- middle
SELECT currency, median(CAST(amount AS DOUBLE)) middle FROM payments GROUP BY currency;
