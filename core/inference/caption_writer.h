#pragma once

#include "hub/chat_client.h"
#include "inference/trained_captioner.h"

namespace crosscap {

/// Who is to write captions: a run, or with none the server of "server.url", or else the pretrained `vlm`.
struct WriterChoice {
    std::string run;
    std::optional<std::int64_t> step;
    Settings settings; ///< over the run's, or the defaults

    bool operator==(const WriterChoice&) const = default;
};

/// The same, with the model of a server that is named without one. It asks the server for that.
WriterChoice withModelNamed(WriterChoice choice, const Job& job);

/// The run's or the model's name, with whatever else was chosen. Loads nothing.
std::string writerTitle(const Workspace& workspace, const WriterChoice& choice);

/// The resolved settings of the pretrained `vlm` in this workspace.
Settings pretrainedSettings(const Workspace& workspace, const Settings& chosen);

/// What a model wrote for a picture.
struct Draft {
    std::string text;
    std::optional<float> confidence; ///< the geometric mean of its words' probabilities
    std::optional<Flaw> flaw;        ///< with one, the text is no caption
};

/// Why a picture has no caption, for a person. Without a draft, it could not be read.
std::string whyNoCaption(const std::optional<Draft>& draft);

struct WrittenBatch {
    std::vector<std::optional<Draft>> drafts; ///< by item
    std::exception_ptr failure;               ///< what ended the batch early; the drafts before that are good
};

/// For one thread at a time.
class CaptionWriter {
public:
    CaptionWriter(const Workspace& workspace, const WriterChoice& choice, const Job& job);

    const fs::path& cacheFolder() const { return cacheFolder_; }
    /// A digest of all that decides its captions.
    const std::string& identity() const { return identity_; }
    bool isServer() const { return server_.has_value(); }
    /// How many pictures it best takes at a time.
    std::size_t batchSize() const;

    WrittenBatch write(const Domain& pictures, const Job& job);

private:
    WrittenBatch askServer(const Domain& pictures, const Job& job);

    fs::path cacheFolder_;
    std::string run_;
    std::string identity_;
    std::optional<TrainedCaptioner> model_;
    std::optional<hub::ChatClient> server_;
};

} // namespace crosscap
