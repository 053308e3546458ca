# C5.0: `train DATA.csv`
library(C50)
frame <- data.table::fread(commandArgs(TRUE)[2], stringsAsFactors = TRUE, na.strings = "", data.table = FALSE)
model <- C5.0(frame[-ncol(frame)], frame[[ncol(frame)]])
cat(model$output)
