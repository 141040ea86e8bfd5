-- What the data of irregular.sql and holdout.sql is made with.
CREATE MACRO pick(i, salt, n) AS (hash(i * 31 + salt, salt) % n::UBIGINT)::BIGINT;
CREATE MACRO skewed(i, salt, n) AS floor(pow(n, pick(i, salt, 1000000) / 1e6))::BIGINT - 1;
CREATE MACRO sparse(n, salt) AS (hash(n * 17 + salt, salt) >> 1)::BIGINT - 4611686018427387904;
CREATE MACRO word(n) AS ['größe', 'köln', 'crème', 'señal', '数据', '検索', 'поиск', 'τιμή', 'shoes', 'cheap', 'review',
                         'near me', 'ürün', 'żółty', '가격', 'blue'][1 + n % 16] || (n // 16);
