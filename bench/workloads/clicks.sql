-- Web analytics on one wide table, in the shapes that ClickBench asks: skewed random 64-bit keys, and about a million distinct URLs.
-- files: hits=clicks/pyarrow_hits.parquet

-- ads
SELECT count(*) n FROM hits WHERE ad_network <> 0;
-- totals
SELECT sum(ad_network) ads, count(*) n, avg(screen_width) width FROM hits;
-- visitors
SELECT count(DISTINCT visitor_id) n FROM hits;
-- phrases
SELECT count(DISTINCT phrase) n FROM hits;
-- by_network
SELECT ad_network, count(*) n FROM hits WHERE ad_network <> 0 GROUP BY ad_network ORDER BY n DESC, ad_network;
-- region_visitors
SELECT region_id, count(DISTINCT visitor_id) n FROM hits GROUP BY region_id ORDER BY n DESC, region_id LIMIT 10;
-- region_report
SELECT region_id, sum(ad_network) ads, count(*) n, avg(screen_width) width, count(DISTINCT visitor_id) visitors
FROM hits GROUP BY region_id ORDER BY n DESC, region_id LIMIT 10;
-- phone_visitors
SELECT phone_model, count(DISTINCT visitor_id) n FROM hits WHERE phone_model <> '' GROUP BY phone_model ORDER BY n DESC, phone_model LIMIT 10;
-- top_phrases
SELECT phrase, count(*) n FROM hits WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- phrase_visitors
SELECT phrase, count(DISTINCT visitor_id) n FROM hits WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- top_visitors
SELECT visitor_id, count(*) n FROM hits GROUP BY visitor_id ORDER BY n DESC, visitor_id LIMIT 10;
-- visitor_phrases
SELECT visitor_id, phrase, count(*) n FROM hits GROUP BY visitor_id, phrase ORDER BY n DESC, visitor_id, phrase LIMIT 10;
-- visitor_minutes
SELECT visitor_id, extract(minute FROM hit_time) m, phrase, count(*) n FROM hits
GROUP BY visitor_id, m, phrase ORDER BY n DESC, visitor_id, m, phrase LIMIT 10;
-- one_visitor
SELECT visitor_id FROM hits WHERE visitor_id BETWEEN 435090932899640449 AND 435190932899640449;
-- url_search
SELECT count(*) n FROM hits WHERE url LIKE '%review12%';
-- search_report
SELECT phrase, min(url) url, min(title) title, count(*) n, count(DISTINCT visitor_id) visitors FROM hits
WHERE title LIKE '%shoes1%' AND url NOT LIKE '%.example/cheap%' AND phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- earliest_rows
SELECT * FROM hits WHERE url LIKE '%review12%' ORDER BY hit_time, hit_id LIMIT 10;
-- first_phrases
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY phrase LIMIT 10;
-- long_urls
SELECT site_id, avg(length(url)) chars, count(*) n FROM hits WHERE url <> '' GROUP BY site_id HAVING count(*) > 10000
ORDER BY chars DESC, site_id LIMIT 25;
-- referrer_hosts
SELECT regexp_extract(referrer, '^https?://(?:www[.])?([^/]+)/', 1) host, avg(length(referrer)) chars, count(*) n, min(referrer) least
FROM hits WHERE referrer <> '' GROUP BY 1 HAVING count(*) > 10000 ORDER BY chars DESC, host LIMIT 25;
-- engine_addresses
SELECT search_engine, address, count(*) n, sum(is_reload) reloads, avg(screen_width) width FROM hits WHERE phrase <> ''
GROUP BY search_engine, address ORDER BY n DESC, search_engine, address LIMIT 10;
-- unique_keys
SELECT hit_id, address, count(*) n, sum(is_reload) reloads, avg(screen_width) width FROM hits
GROUP BY hit_id, address ORDER BY n DESC, hit_id LIMIT 10;
-- top_urls
SELECT url, count(*) n FROM hits GROUP BY url ORDER BY n DESC, url LIMIT 10;
-- addresses
SELECT address, address - 1 a1, address - 2 a2, count(*) n FROM hits GROUP BY address, address - 1, address - 2 ORDER BY n DESC, address LIMIT 10;
-- site_titles
SELECT title, count(*) n FROM hits WHERE site_id = 2 AND hit_date BETWEEN DATE '2026-07-05' AND DATE '2026-07-20' AND is_reload = 0
GROUP BY title ORDER BY n DESC, title LIMIT 10;
-- site_sources
SELECT search_engine, CASE WHEN search_engine = 0 AND ad_network = 0 THEN referrer ELSE '' END source, url, count(*) n FROM hits
WHERE site_id = 2 AND is_reload = 0 GROUP BY 1, 2, 3 ORDER BY n DESC, search_engine, source, url LIMIT 10 OFFSET 1000;
-- site_pages
SELECT url_hash, hit_date, count(*) n FROM hits WHERE site_id = 2 AND is_link = 0 AND search_engine IN (0, 3)
GROUP BY url_hash, hit_date ORDER BY n DESC, url_hash, hit_date LIMIT 10 OFFSET 100;
-- site_minutes
SELECT date_trunc('minute', hit_time) m, count(*) n FROM hits WHERE site_id = 2 AND hit_date BETWEEN DATE '2026-07-14' AND DATE '2026-07-15'
GROUP BY 1 ORDER BY 1 LIMIT 10 OFFSET 1000;
