-- Joins of five to eleven tables under filters that are hard to estimate, in the shapes that the Join Order Benchmark asks.
-- files: films=films/pyarrow_films.parquet kinds=films/pyarrow_kinds.parquet people=films/pyarrow_people.parquet
-- files: credits=films/pyarrow_credits.parquet jobs=films/pyarrow_jobs.parquet facts=films/pyarrow_facts.parquet
-- files: topics=films/pyarrow_topics.parquet ratings=films/pyarrow_ratings.parquet tags=films/pyarrow_tags.parquet
-- files: film_tags=films/pyarrow_film_tags.parquet studios=films/pyarrow_studios.parquet film_studios=films/pyarrow_film_studios.parquet

-- coproductions
SELECT min(fs.note) note, min(f.title) title, min(f.released) released
FROM films f JOIN film_studios fs ON fs.film_id = f.id JOIN ratings r ON r.film_id = f.id JOIN kinds k ON k.id = f.kind_id JOIN studios s ON s.id = fs.studio_id
WHERE r.votes > 5000 AND k.kind = 'film' AND fs.note LIKE '%(co-production)%' AND s.studio NOT LIKE '%Media';
-- tagged_by_country
SELECT min(f.title) title, count(*) n
FROM films f JOIN film_tags ft ON ft.film_id = f.id JOIN tags t ON t.id = ft.tag_id JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE s.country = 'c7' AND t.tag LIKE 'shoes3-%';
-- recent_genres
SELECT min(f.title) title
FROM films f JOIN film_tags ft ON ft.film_id = f.id JOIN tags t ON t.id = ft.tag_id JOIN facts a ON a.film_id = f.id JOIN topics o ON o.id = a.topic_id
WHERE t.tag LIKE '%review1%' AND a.fact IN ('Country 3', 'Country 9', 'Language 4', 'Western') AND f.released > 2005 AND o.topic <> 'budget';
-- cast_by_tag
SELECT min(t.tag) tag, min(p.person) person, min(f.title) title
FROM credits c JOIN people p ON p.id = c.person_id JOIN films f ON f.id = c.film_id JOIN film_tags ft ON ft.film_id = f.id JOIN tags t ON t.id = ft.tag_id
WHERE t.tag LIKE 'cheap40-%' AND p.person LIKE '%blue%, shoes%' AND f.released > 2010;
-- voices
SELECT min(p.person) person, min(f.title) title
FROM credits c JOIN jobs j ON j.id = c.job_id JOIN people p ON p.id = c.person_id JOIN films f ON f.id = c.film_id
JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE c.note IN ('(voice)', '(uncredited)') AND j.job = 'actress' AND p.gender = 'f' AND p.person LIKE '%köln1%' AND s.country = 'c12'
AND fs.note LIKE '%(TV)%' AND f.released BETWEEN 1990 AND 2015;
-- rated_horror
SELECT min(s.studio) studio, min(r.stars) stars, min(f.title) title
FROM films f JOIN facts a ON a.film_id = f.id JOIN topics o ON o.id = a.topic_id JOIN ratings r ON r.film_id = f.id
JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE o.topic = 'genre' AND a.fact IN ('Horror', 'Thriller') AND r.stars > 7.5 AND s.country = 'c0' AND fs.produced AND f.released BETWEEN 2000 AND 2010;
-- home_releases
SELECT min(a.fact) fact, min(f.title) title
FROM films f JOIN kinds k ON k.id = f.kind_id JOIN facts a ON a.film_id = f.id JOIN topics o ON o.id = a.topic_id JOIN ratings r ON r.film_id = f.id
JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE k.kind IN ('film', 'short') AND o.topic = 'release' AND a.fact LIKE 'c5: 19%' AND s.country = 'c5' AND fs.note LIKE '%(19%';
-- all_names
SELECT min(p.person) person, min(f.title) title
FROM people p JOIN credits c ON c.person_id = p.id JOIN films f ON f.id = c.film_id JOIN film_tags ft ON ft.film_id = f.id JOIN tags t ON t.id = ft.tag_id
JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE t.tag LIKE 'blue60-%' AND p.person LIKE 'review%' AND s.country = 'c2';
-- writers
SELECT min(a.fact) genre, min(r.votes) votes, min(p.person) person, min(f.title) title
FROM credits c JOIN jobs j ON j.id = c.job_id JOIN people p ON p.id = c.person_id JOIN films f ON f.id = c.film_id JOIN facts a ON a.film_id = f.id
JOIN topics o ON o.id = a.topic_id JOIN ratings r ON r.film_id = f.id
WHERE j.job = 'writer' AND p.gender = 'm' AND o.topic = 'genre' AND a.fact IN ('Western', 'Musical') AND r.votes < 100 AND c.note = '(uncredited)';
-- two_facts
SELECT min(s.studio) studio, min(r.stars) stars, min(f.title) title
FROM films f JOIN kinds k ON k.id = f.kind_id JOIN facts a ON a.film_id = f.id JOIN topics o ON o.id = a.topic_id JOIN facts b ON b.film_id = f.id
JOIN topics u ON u.id = b.topic_id JOIN ratings r ON r.film_id = f.id JOIN film_studios fs ON fs.film_id = f.id JOIN studios s ON s.id = fs.studio_id
WHERE o.topic = 'country' AND a.fact = 'Country 8' AND u.topic = 'language' AND b.fact = 'Language 4' AND k.kind = 'episode' AND r.stars < 6
AND s.country <> 'c0' AND fs.note NOT LIKE '%(DVD)%' AND f.released > 1995;
-- same_director
SELECT min(f.title) title, min(g.title) other
FROM films f JOIN ratings r ON r.film_id = f.id JOIN credits c ON c.film_id = f.id JOIN jobs j ON j.id = c.job_id JOIN credits d ON d.person_id = c.person_id
JOIN films g ON g.id = d.film_id JOIN kinds k ON k.id = g.kind_id
WHERE r.stars > 7.8 AND f.released = 1990 AND j.job = 'director' AND d.note = '(executive)' AND k.kind = 'game' AND g.released < 1960;
-- everything
SELECT min(p.person) person, min(f.title) title, min(s.studio) studio
FROM films f JOIN credits c ON c.film_id = f.id JOIN jobs j ON j.id = c.job_id JOIN people p ON p.id = c.person_id JOIN facts a ON a.film_id = f.id
JOIN topics o ON o.id = a.topic_id JOIN film_tags ft ON ft.film_id = f.id JOIN tags t ON t.id = ft.tag_id JOIN film_studios fs ON fs.film_id = f.id
JOIN studios s ON s.id = fs.studio_id JOIN kinds k ON k.id = f.kind_id
WHERE j.job IN ('producer', 'composer') AND p.person LIKE '%near me2%' AND o.topic = 'genre' AND a.fact = 'Action' AND t.tag LIKE 'crème2_-%'
AND s.studio LIKE '%Pictures' AND k.kind <> 'film' AND f.released > 1980;
