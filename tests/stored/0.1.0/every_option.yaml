tracks:
  files: [tags.csv]
  read: {date_order: ymd, time_zone: UTC}
  model: adaptive
  bayes: true
  copying: 0.5
  calibration: calibration.toml
  step: 6h
  gap: 2d
  draws: 2
  seed: 3
  resolution: 2h
  window: 1d
  intervals: auto
  checks: true
  compare: true
  export: [gpkg, geojson, parquet, movehmm]
  blank_beyond: 12h
  report: false
  tiles: https://tiles.example.org/{z}/{x}/{y}.png
