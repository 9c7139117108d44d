-- For pandas, R and the like. The manual documents these, so their columns only ever grow.

CREATE VIEW sentence_details AS
SELECT s.id AS sentence_id, d.key || ':' || s.position AS id, s.text,
       d.key AS document, d.kind, d.title, d.source, d.date, d.type, d.extra
FROM sentences s JOIN documents d ON d.id = s.document_id;

CREATE VIEW model_predictions AS
SELECT r.model, p.sentence_id, p.label, p.confidence
FROM current_runs r CROSS JOIN relabelled_predictions p ON p.run_id = r.id
WHERE r.task = 'sentences' AND r.purpose = 'prediction';

CREATE VIEW speaker_predictions AS
SELECT g.model, g.debate, n.speaker, coalesce(s.name, n.speaker) AS name, s.party, s.vote,
       n.party AS predicted_party, n.predicted
FROM current_graphs g
JOIN graph_nodes n ON n.graph_id = g.id
JOIN speakers s ON s.debate_id = g.debate_id AND s.speaker = n.speaker;
