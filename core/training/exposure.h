#pragma once

#include "models/run_plan.h"
#include "training/run_inputs.h"

// What a run has seen of a domain. It goes by pictures and text, since one data set can have many names.
namespace crosscap {

/// Whether `items` of the domain `name` and the pictures of `other` are the same by more than chance: any two
/// large collections of photographs have a few in common. Throws InputError if either cannot be read.
bool sharesPictures(DataSurvey& survey, const std::string& name, const std::vector<std::size_t>& items,
                    const std::string& other);

struct Exposure {
    Protocol level = Protocol::Generalization;
    std::string through; ///< the domain by which it came
};

/// What `domain` gave to the run, and to those that it started from. A domain that cannot be read counts only
/// by its name.
Exposure exposureTo(DataSurvey& survey, const Run& run, const std::string& domain);

struct SeenReferences {
    std::size_t all = 0;
    std::size_t inTraining = 0;
    std::size_t fromElsewhere = 0; ///< of those, the ones that the domain's other images do not have

    /// Short captions of unrelated data sets coincide now and then.
    bool isLeak() const { return 100 * fromElsewhere > all; }
};

/// The captions of `scored`, which ascend, that are among the training text of the run and of those that it
/// started from.
SeenReferences seenReferences(DataSurvey& survey, const Run& run, const std::string& domain,
                              const std::vector<std::size_t>& scored);

} // namespace crosscap
