# ranger's random forest of 100 full trees: `train DATA.csv MODEL` or `predict MODEL DATA.csv OUTPUT.csv`
# Older versions refuse missing values, so those become 0 or a value of their own.
library(ranger)
arguments <- commandArgs(TRUE)
read <- function(path) {
  frame <- data.table::fread(path, stringsAsFactors = TRUE, data.table = FALSE)
  frame[is.na(frame)] <- 0
  frame
}
cores <- parallel::detectCores()
if (arguments[1] == "train") {
  frame <- read(arguments[2])
  model <- ranger(x = frame[-ncol(frame)], y = frame[[ncol(frame)]], num.trees = 100, num.threads = cores)
  saveRDS(model, arguments[3], compress = FALSE)
} else {
  predicted <- predict(readRDS(arguments[2]), read(arguments[3]), num.threads = cores)$predictions
  data.table::fwrite(list(predicted = predicted), arguments[4])
}
