#include "hub/chat_reply.h"

#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::hub {
namespace {

std::string withoutKey(std::string text, const std::string& key) {
    constexpr std::string_view mask = "[key]";
    for (std::size_t at = 0; !key.empty() && (at = text.find(key, at)) != std::string::npos;
         at += mask.size()) {
        text.replace(at, key.size(), mask);
    }
    return text;
}

/// Takes the thoughts that reasoning models put first out of `text`. False if they never end.
bool dropThoughts(std::string& text) {
    for (const auto& [start, end] : {std::pair<std::string_view, std::string_view>{"<think>", "</think>"},
                                     {"<thinking>", "</thinking>"},
                                     {"<thought>", "</thought>"},
                                     {"[THINK]", "[/THINK]"},
                                     {"◁think▷", "◁/think▷"}}) {
        if (const std::size_t place = text.rfind(end); place != std::string::npos) {
            text.erase(0, place + end.size());
        }
        if (text.find(start) != std::string::npos) {
            return false;
        }
    }
    return true;
}

} // namespace

ChatReply::ChatReply(HttpResponse response, std::string_view bytes, std::string key)
    : response_(std::move(response)), key_(std::move(key)) {
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 16; };
    const Json body = tryParseJson(bytes, shallow).value_or(Json());
    body_ = body.is_array() && !body.empty() ? body.front() : body; // Gemini's errors come in a list
}

Json ChatReply::at(const std::string& place) const {
    const Json::json_pointer pointer(place);
    return body_.contains(pointer) ? body_.at(pointer) : Json();
}

std::string ChatReply::textAt(const std::string& place) const {
    const Json value = at(place);
    return value.is_string() ? value.get<std::string>() : "";
}

long ChatReply::status() const {
    if (response_.status / 100 != 2 || at("/error").is_null() || !at("/choices/0").is_null()) {
        return response_.status;
    }
    const Json code = at("/error/code");
    return code.is_number_integer() && code >= 400 && code < 600 ? code.get<long>() : 500;
}

std::string ChatReply::error() const {
    const std::string said =
        textAt("/error/message") + textAt("/error") + textAt("/message") + textAt("/detail");
    return fmt::format("status {}{}{}", status(), said.empty() ? "" : ": ",
                       onOneLine(withoutKey(said, key_)).substr(0, 400));
}

bool ChatReply::blames(std::string_view parameter) const {
    const std::string named = textAt("/error/param") + textAt("/detail/0/loc/1");
    return named == parameter || lowerAscii(error()).find(parameter) != std::string::npos;
}

std::optional<ChatAnswer> ChatReply::answer() const {
    if (at("/choices/0").is_null()) {
        return std::nullopt;
    }
    const std::string message = "/choices/0/message/";
    std::string text = textAt(message + "content");
    std::string refusal = textAt(message + "refusal");
    bool hasThought = !(textAt(message + "reasoning_content") + textAt(message + "reasoning")).empty();
    const Json content = at(message + "content");
    for (std::size_t index = 0; content.is_array() && index < content.size(); ++index) {
        const std::string part = fmt::format("{}content/{}", message, index);
        const std::string type = textAt(part + "/type");
        const bool isThought = type.find("think") != std::string::npos || type.starts_with("reasoning") ||
                               at(part + "/thought") == true;
        hasThought = hasThought || isThought;
        text += isThought ? "" : textAt(part + "/text") + textAt(part);
        refusal += textAt(part + "/refusal");
    }
    hasThought = hasThought || text.find("</think>") != std::string::npos;
    const bool thoughtsEnd = dropThoughts(text);
    text = onOneLine(text);
    const std::string reason = lowerAscii(textAt("/choices/0/finish_reason"));
    if (!refusal.empty() || reason.starts_with("content_filter") || reason == "refusal") {
        return ChatAnswer{refusal.empty() ? text : onOneLine(refusal), Flaw::Refusal};
    }
    const std::optional<Flaw> flaw = flawIn(text);
    if (flaw != Flaw::Loop && (reason == "length" || reason == "max_tokens" || reason == "model_length")) {
        return ChatAnswer{text, Flaw::CutOff};
    }
    return ChatAnswer{text, !thoughtsEnd || (hasThought && text.empty()) ? Flaw::Thought : flaw};
}

std::vector<std::string> ChatReply::modelNames() const {
    std::vector<std::string> names;
    const auto nextName = [&] { return textAt(fmt::format("/data/{}/id", names.size())); };
    while (!nextName().empty()) {
        names.push_back(nextName());
    }
    return names;
}

} // namespace crosscap::hub
