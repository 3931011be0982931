# Denaro et al.'s steps in R, on the views that classrooms.py wrote to the folder given.
# With "pam" after it, only cluster::pam's objective on the dissimilarities written there.
arguments <- commandArgs(trailingOnly = TRUE)
table_in <- function(name) as.matrix(read.csv(file.path(arguments[1], name), header = FALSE))

if (identical(arguments[2], "pam")) {
  apart <- table_in("apart.csv")
  for (k in 2:10) {
    medoids <- cluster::pam(as.dist(apart), k)$id.med
    cat(sprintf("%.9f\n", sum(apply(apart[, medoids], 1, min))))
  }
  quit()
}

pdf(NULL)
set.seed(0)
for (name in list.files(arguments[1], "^view")) {
  rows <- table_in(name)
  capture.output(vote <- NbClust::NbClust(rows, min.nc = 2, max.nc = 10, method = "kmeans"))
  kmeans(rows, max(vote$Best.partition), nstart = 20)
  apart <- as.dist(1 - randomForest::randomForest(rows, proximity = TRUE)$proximity)
  widths <- sapply(2:10, function(k) cluster::pam(apart, k)$silinfo$avg.width)
  cat(name, max(vote$Best.partition), which.max(widths) + 1, "\n")
}
