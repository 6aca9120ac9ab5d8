#pragma once

#include "review/teaching/lesson.h"

namespace crosscap {

/// Gives the pictures that nobody has corrected the caption of the corrected one that is most like them.
class Spreader {
public:
    /// Computes the pictures' vectors in the joint space.
    Spreader(const Workspace& workspace, const Lesson& lesson, const Job& job);

    /// The corrected pictures at the places `taught`, each followed by up to `most` others that take its
    /// caption. `lesson` has the same pictures as the constructor's.
    std::vector<LessonPicture> spread(const Lesson& lesson, const std::vector<std::size_t>& taught,
                                      std::size_t most) const;

private:
    Matrix cosines_; ///< [others, corrected]
};

/// Gives each picture a file in `folder`: a link to its own, or a copy if it lies in a shard or a Parquet
/// file. The names are numbered from `first`.
void gatherFiles(std::vector<LessonPicture>& pictures, const fs::path& folder, std::size_t first = 0);

/// Adds a domain of these pictures. With `gathers` it reads them through its own folder, and else through the
/// deepest that holds them all. If it throws, it has made nothing.
void addLessonDomain(const Workspace& workspace, const std::string& name, std::vector<LessonPicture> pictures,
                     bool gathers, const Job& job);

/// Removes such a domain, with its folder.
void removeLessonDomain(const Workspace& workspace, const std::string& name);

} // namespace crosscap
