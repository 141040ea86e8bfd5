-- DuckDB statements that write the rows of billing.sql, as irregular_data.sql does.

COPY (SELECT md5(i::VARCHAR)::UUID::VARCHAR account, word(pick(i, 200, 200000)) || ' ' || ['GmbH', 'Ltd', 'Inc', 'SAS'][1 + pick(i, 201, 4)] company,
             ['EUR', 'USD', 'USD', 'GBP', 'JPY'][1 + pick(i, 202, 5)] currency, DATE '2021-01-01' + pick(i, 203, 1400)::INT opened,
             CASE WHEN pick(i, 204, 4) = 0 THEN 'partner-' || skewed(i, 205, 300) END reseller
      FROM range(300000) r(i)) TO 'pyarrow_accounts.parquet';

COPY (SELECT 'INV-' || lpad(i::VARCHAR, 9, '0') invoice, md5(skewed(i, 206, 300000)::VARCHAR)::UUID::VARCHAR account,
             DATE '2025-01-01' + (i // 5500)::INT issued, ((500 + skewed(i, 207, 5000000)) / 100)::DECIMAL(14, 2) net,
             [0.00, 0.07, 0.19, 0.20][1 + pick(i, 208, 4)]::DECIMAL(4, 2) tax_rate,
             CASE WHEN pick(i, 209, 9) > 0 THEN DATE '2025-01-01' + (i // 5500 + skewed(i, 210, 120))::INT END paid
      FROM range(4000000) r(i)) TO 'pyarrow_invoices.parquet';

COPY (SELECT 'INV-' || lpad(pick(i, 211, 4200000)::VARCHAR, 9, '0') invoice, ((100 + skewed(i, 212, 200000)) / 100)::DECIMAL(14, 2) amount,
             ['duplicate', 'outage', 'goodwill', 'tax error'][1 + skewed(i, 213, 5)] reason
      FROM range(400000) r(i)) TO 'pyarrow_refunds.parquet';

COPY (SELECT currency, DATE '2025-01-01' + d::INT quoted, (0.5 + pick(d, 214, 10000) / 1e4)::DECIMAL(9, 4) rate
      FROM range(730) r(d), (VALUES ('EUR'), ('USD'), ('GBP'), ('JPY')) c(currency)) TO 'pyarrow_rates.parquet';
