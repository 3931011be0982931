"""The analyses. Each folder declares its options, reads its files and returns a `Result`."""

from textclust.analyses.classrooms.options import ClassroomsOptions
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.competency.options import CompetencyOptions
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.interviews.options import InterviewsOptions
from textclust.analyses.keywords.options import KeywordsOptions
from textclust.analyses.score.options import ScoreOptions
from textclust.analyses.usage.options import UsageOptions
from textclust.options import Options

ANALYSES: dict[str, type[Options]] = {
    options.analysis: options
    for options in (
        CoursesOptions,
        CommentsOptions,
        InterviewsOptions,
        UsageOptions,
        ClassroomsOptions,
        CompetencyOptions,
        KeywordsOptions,
        ClusterOptions,
        ScoreOptions,
    )
}
