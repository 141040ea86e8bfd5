-- DuckDB statements that write the rows of films.sql, as irregular_data.sql does. A few films and people have most of the links,
-- recent films have more, and a film's country decides its language, its studios and the surnames in its cast.

CREATE MACRO film(i, salt) AS CASE WHEN pick(i, salt, 4) = 0 THEN skewed(i, salt + 1, 1000000) ELSE pick(i, salt + 1, 1 + pick(i, salt + 2, 1000000)) END;
CREATE MACRO country(f) AS skewed(f, 100, 60);
CREATE MACRO near(f, i, salt, n) AS CASE WHEN pick(i, salt, 5) = 0 THEN pick(i, salt + 1, n * 60) ELSE skewed(i, salt + 1, n) * 60 + country(f) END;

COPY (SELECT i::INT id, ['film', 'series', 'episode', 'short', 'game', 'video'][1 + i] kind FROM range(6) r(i)) TO 'pyarrow_kinds.parquet';
COPY (SELECT i::INT id, ['actor', 'actress', 'producer', 'writer', 'director', 'composer', 'editor', 'designer'][1 + i] job
      FROM range(8) r(i)) TO 'pyarrow_jobs.parquet';
COPY (SELECT i::INT id, coalesce(['genre', 'country', 'language', 'release', 'budget', 'runtime'][1 + i], 'topic ' || i) topic
      FROM range(100) r(i)) TO 'pyarrow_topics.parquet';
COPY (SELECT i::INT id, word(i) || '-' || word(pick(i, 101, 400)) tag FROM range(120000) r(i)) TO 'pyarrow_tags.parquet';
COPY (SELECT i::INT id, word(pick(i, 102, 90000)) || [' Pictures', ' Film', ' Studio', ' Media'][1 + pick(i, 103, 4)] studio,
             CASE WHEN pick(i, 104, 10) > 0 THEN 'c' || (i % 60) END country FROM range(180000) r(i)) TO 'pyarrow_studios.parquet';
COPY (SELECT i::INT id, word(pick(i, 105, 2000) * 60 + i % 60) || ', ' || word(skewed(i, 106, 20000)) person,
             ['m', 'f', 'm', NULL][1 + pick(i, 107, 4)] gender FROM range(1500000) r(i)) TO 'pyarrow_people.parquet';
COPY (SELECT i::INT id, word(skewed(i, 108, 300000)) || ' of the ' || word(pick(i, 109, 50000)) title,
             CASE WHEN i < 50000 THEN 0 ELSE skewed(i, 110, 7) % 6 END::INT kind_id,
             CASE WHEN pick(i, 111, 30) > 0 THEN 2026 - i // 14000 - pick(i, 112, 25) END::INT released
      FROM range(1000000) r(i) ORDER BY hash(i, 113)) TO 'pyarrow_films.parquet';

COPY (SELECT f::INT film_id, near(f, i, 114, 25000)::INT person_id, (skewed(i, 116, 10) % 8)::INT job_id,
             CASE WHEN pick(i, 117, 3) = 0 THEN ['(voice)', '(uncredited)', '(as ' || word(pick(i, 118, 9000)) || ')', '(executive)'][1 + pick(i, 119, 4)] END note
      FROM (SELECT i, film(i, 120) f FROM range(10000000) r(i)) ORDER BY job_id, person_id) TO 'pyarrow_credits.parquet';
COPY (SELECT f::INT film_id, t::INT topic_id,
             CASE t WHEN 0 THEN ['Drama', 'Comedy', 'Horror', 'Action', 'Thriller', 'Western', 'Musical'][1 + skewed(f + i % 2, 123, 8) % 7]
                    WHEN 1 THEN 'Country ' || country(f) WHEN 2 THEN 'Language ' || country(f) // 2
                    WHEN 3 THEN 'c' || country(f) || ': ' || (2026 - f // 14000) ELSE word(pick(i, 124, 400000)) END fact
      FROM (SELECT i, film(i, 125) f, skewed(i, 128, 100) t FROM range(5000000) r(i)) ORDER BY t, hash(i)) TO 'pyarrow_facts.parquet';
COPY (SELECT i::INT film_id, (10 + pick(i, 129, 70) + CASE WHEN i < 20000 THEN 20 ELSE 0 END) / 10 stars, (3000000 // (i + 3))::INT votes
      FROM range(1000000) r(i) WHERE i < 50000 OR pick(i, 130, 3) = 0) TO 'pyarrow_ratings.parquet';
COPY (SELECT film(i, 131)::INT film_id, skewed(i, 134, 120000)::INT tag_id FROM range(2500000) r(i) ORDER BY film_id) TO 'pyarrow_film_tags.parquet';
COPY (SELECT f::INT film_id, near(f, i, 135, 3000)::INT studio_id, (pick(i, 137, 3) = 0) produced,
             CASE WHEN pick(i, 138, 2) = 0 THEN '(' || (2026 - f // 14000) || ') ' || ['(cinema)', '(TV)', '(DVD)', '(co-production)'][1 + pick(i, 139, 4)] END note
      FROM (SELECT i, film(i, 140) f FROM range(1500000) r(i))) TO 'pyarrow_film_studios.parquet';
