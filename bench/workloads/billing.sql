-- A finance team's reports, with text keys and decimals.
-- files: accounts=billing/pyarrow_accounts.parquet invoices=billing/pyarrow_invoices.parquet
-- files: refunds=billing/pyarrow_refunds.parquet rates=billing/pyarrow_rates.parquet

-- monthly_tax
SELECT extract(year FROM issued) y, extract(month FROM issued) m, tax_rate, sum(net) net, sum(round(net * tax_rate, 2)) tax FROM invoices GROUP BY 1, 2, 3;
-- converted
SELECT a.currency, sum(i.net * r.rate) total FROM invoices i JOIN accounts a ON i.account = a.account
JOIN rates r ON r.currency = a.currency AND r.quoted = i.issued GROUP BY 1;
-- overdue
SELECT CASE WHEN issued < DATE '2026-07-01' THEN 'lost' WHEN issued < DATE '2026-11-01' THEN 'late' ELSE 'due' END age, count(*) n, sum(net) owed
FROM invoices WHERE paid IS NULL GROUP BY 1;
-- top_debtors
SELECT a.company, d.account, d.owed FROM (SELECT account, sum(net) owed FROM invoices WHERE paid IS NULL GROUP BY 1) d
JOIN accounts a ON a.account = d.account ORDER BY owed DESC, d.account LIMIT 50;
-- over_refunded
SELECT r.reason, count(*) n, sum(r.amount - i.net) excess FROM refunds r JOIN invoices i ON r.invoice = i.invoice WHERE r.amount > i.net GROUP BY 1;
-- orphan_refunds
SELECT count(*) n, sum(amount) total FROM refunds r WHERE NOT EXISTS (SELECT 1 FROM invoices i WHERE i.invoice = r.invoice);
-- cohorts
SELECT extract(year FROM a.opened) cohort, extract(year FROM i.issued) y, count(DISTINCT i.account) active
FROM invoices i JOIN accounts a ON i.account = a.account GROUP BY 1, 2;
-- balances
SELECT count(*) n, max(balance) highest FROM (SELECT sum(net) OVER (PARTITION BY account ORDER BY invoice) balance FROM invoices WHERE issued >= DATE '2026-07-01') t;
-- churned
SELECT count(*) n FROM (SELECT account, max(issued) latest FROM invoices GROUP BY 1) t WHERE latest < DATE '2026-01-01';
-- resellers
SELECT coalesce(a.reseller, 'direct') reseller, count(*) n, min(i.net) least, max(i.net) most
FROM accounts a LEFT JOIN invoices i ON a.account = i.account GROUP BY 1;
-- statement
SELECT * FROM invoices WHERE invoice BETWEEN 'INV-003000000' AND 'INV-003000200' ORDER BY invoice;
