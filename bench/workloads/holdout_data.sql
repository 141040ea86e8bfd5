-- DuckDB statements that write the rows of holdout.sql, as irregular_data.sql does.

COPY (SELECT md5(i::VARCHAR) merchant, word(pick(i, 40, 100000)) || ' & ' || word(pick(i, 41, 900)) || ' GmbH' title,
             CASE WHEN pick(i, 42, 8) > 0 THEN word(skewed(i, 43, 300)) END trade
      FROM range(200000) r(i) ORDER BY hash(i, 44)) TO 'pyarrow_merchants.parquet';

COPY (SELECT sparse(i * 3, 45) payment_id, pick(i, 46, 6)::INT reason,
             repeat(word(pick(i, 47, 5000)) || ' ', 3 + pick(i, 48, 20)) complaint
      FROM range(600000) r(i) ORDER BY hash(i, 49)) TO 'pyarrow_disputes.parquet';

COPY (SELECT sparse(i, 45) payment_id, sparse(skewed(i, 50, 3000000), 51) card,
             CASE WHEN pick(i, 52, 25) > 0 THEN md5(skewed(i, 53, 220000)::VARCHAR) END merchant,
             DATE '2024-01-01' + pick(i, 54, 1000)::INT paid, ['EUR', 'USD', '円', '₹', 'zł'][1 + skewed(i, 55, 6) % 5] currency,
             CASE WHEN pick(i, 56, 12) > 0 THEN (skewed(i, 57, 100000000) / 100)::DECIMAL(20, 2) END amount,
             CASE WHEN pick(i, 58, 3) = 0 THEN 'Zahlung für ' || word(pick(i, 59, 50000)) || ' №' || pick(i, 60, 10000000) END memo
      FROM range(4000000) r(i) ORDER BY hash(i, 61)) TO 'spark_payments.parquet';
