table "dvts" {
  title      = "Table 1: DVTS, weighted majority vote"
  columns    = [dataset.AIME-25, dataset.HMMT-25, dataset.GPQA-Diamond]
  bootstrap  = "samples"
  highlights = 2
  generator  = local.generator
  searcher   = searcher.dvts
  select     = "weighted"

  row "RIM" { valuefn = valuefn.rim }

  quote "Qwen2.5-Math-PRM-7B" {
    group  = "External PRMs:"
    source = "Wang et al. 2025"
    cells  = { AIME-25 = [38.9, 1.4], HMMT-25 = [24.2, 0.2] }
  }
  quote "MathShepherd-PRM-7B" {
    group  = "External PRMs:"
    source = "Wang et al. 2025"
    cells  = { AIME-25 = [41.9, 1.4], HMMT-25 = [23.9, 1.4] }
  }
  dynamic "row" {
    for_each = { for name, prm in valuefn.external : name => prm if name == "VGS" }
    labels   = [row.key]
    content {
      group   = "External PRMs:"
      valuefn = row.value
    }
  }

  row "On-policy Roll-out" {
    group   = "IVFs:"
    valuefn = valuefn.on_policy
  }
  row "Early-stop Roll-out" {
    group   = "IVFs:"
    valuefn = valuefn.early_stop
  }
}

table "bon" {
  title     = "Table 2: best-of-N"
  columns   = [dataset.AIME-25, dataset.HMMT-25, dataset.GPQA-Diamond]
  bootstrap = "samples"
  generator = local.generator
  searcher  = searcher.bon
  select    = "best"

  row "RIM" { valuefn = valuefn.rim }

  dynamic "row" {
    for_each = valuefn.external
    labels   = [row.key]
    content {
      group   = "External PRMs:"
      valuefn = row.value
    }
  }

  row "On-policy Roll-out" {
    group   = "IVFs:"
    valuefn = valuefn.on_policy
  }
  row "Early-stop Roll-out" {
    group   = "IVFs:"
    valuefn = valuefn.early_stop
  }
}
