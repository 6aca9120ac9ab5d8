#pragma once

#include "review/caption_list.h"
#include "review/save_report.h"
#include "support/job.h"

namespace crosscap {

/// Whether the captions of these pictures are those of the text files beside them.
bool readsSidecars(const Domain& pictures);

/// What may become of a text file that holds other captions.
enum class Replacing {
    Never,
    AsItWasRead, ///< it is replaced if it still holds what the captions have as `given`
    Always,
};

/// The text files beside some pictures, found and read as `add` does.
class Sidecars {
public:
    /// Looks at the pictures' whole folders, since a picture that is not among them may own a file too.
    explicit Sidecars(std::shared_ptr<const Domain> pictures);

    /// None if it has no such file, or a blank one. Throws InputError if that cannot be read, or could as
    /// well be another picture's.
    std::vector<std::string> read(std::size_t item) const;

    /// Why the item cannot have a file of its own; empty if it can.
    std::string obstacle(std::size_t item) const;

    /// Saves the captions at `places` in `captions`, which are all that their pictures have.
    SaveReport write(const std::vector<ListedCaption>& captions, const std::vector<std::size_t>& places,
                     Replacing replacing, const Job& job) const;

private:
    struct Place {
        std::vector<std::string> files; ///< those that it has, or else the one that it would get
        bool isShared = false;          ///< as the a.txt of a.jpg and a.png is
        bool isAnothers = false;        ///< as that of a.heic is, beside a.jpg
    };

    std::shared_ptr<const Domain> pictures_;
    std::vector<Place> places_;
    bool wholeFile_ = false;
};

} // namespace crosscap
