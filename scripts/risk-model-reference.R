# What R's survival package gives for examples/risk-model. Run it from the project's root.
library(survival)
read <- function(name) {
  cohort <- na.omit(read.csv(file.path("examples/risk-model", name), na.strings = ""))
  transform(cohort, Smoking = relevel(factor(Smoking), "never"), Died = Status == "dead")
}
north <- read("north.csv")
south <- read("south.csv")
model <- coxph(Surv(Days, Died) ~ Age + Sex + Stage + Smoking, north)
score <- predict(model, south)
horizon <- 5 * 365.25
risks <- 1 - c(summary(survfit(model, south), times = horizon)$surv)
observed <- 1 - summary(survfit(Surv(Days, Died) ~ 1, south), times = horizon)$surv
jsonlite::write_json(list(
  patients = c(nrow(north), nrow(south)),
  hazard_ratio = unname(summary(model)$conf.int[, c(1, 3, 4)]),
  proportional_hazards_p = unname(cox.zph(model)$table[, "p"]),
  apparent_c_index = concordance(model)$concordance,
  c_index = concordance(Surv(Days, Died) ~ score, south, reverse = TRUE)$concordance,
  calibration_slope = unname(coef(coxph(Surv(Days, Died) ~ score, south))),
  observed_expected = observed / mean(risks),
  first_risks = risks[1:5]
), "test/fixtures/risk-model.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
