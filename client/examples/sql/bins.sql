-- Reduces scores(label, score) to counts per bin, on the engine that holds them:
--   rankbound evaluate counts.csv --score bin --count count --binned
--
-- edge_sample(score) is about 200,000 scores of the same model, from OTHER rows.
-- Written for DuckDB; docs/samples.md says what to change where there is no ASOF JOIN.
WITH tiles AS (
  SELECT score, NTILE(20000) OVER (ORDER BY score) AS tile
  FROM edge_sample
  WHERE isfinite(score)
), edges AS (
  SELECT CAST(MIN(score) AS DOUBLE) AS bin FROM tiles GROUP BY tile
  UNION
  SELECT CAST('-infinity' AS DOUBLE)
)
-- A missing score gets no bin, and its rows are then refused rather than lost.
SELECT label, CASE WHEN NOT isnan(score) THEN bin END AS bin, COUNT(*) AS count
FROM scores ASOF LEFT JOIN edges ON score >= bin
GROUP BY 1, 2
ORDER BY 2, 1
