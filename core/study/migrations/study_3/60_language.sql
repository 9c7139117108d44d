-- Each document keeps its language, and the commonest becomes the study's.

INSERT INTO settings (name, value)
SELECT 'detected_language', language FROM document_traits
GROUP BY language ORDER BY count(*) DESC, language != 'en', language LIMIT 1;
