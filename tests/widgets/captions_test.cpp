#include "captions/captions_panel.h"
#include "captions/controls/dialogs.h"
#include "captions/table/caption_table.h"
#include "captions/table/score_header.h"
#include "captions/table/score_summary.h"
#include "captions/table/word_popup.h"
#include "data/splits.h"
#include "harness/comma_locale.h"
#include "widgets/fixture.h"

#include <QAbstractItemModelTester>
#include <QXmlStreamReader>

using namespace crosscap;
using namespace crosscap::captions;
using namespace crosscap::test;

namespace {

const std::string markup = "a <script>alert(1)</script> zebra & \x01 more";

/// The panel on the sample, with the trained run in its first column.
struct Bench {
    Bench() {
        const std::string& run = trainedRun();
        openAndWait(session, sampleWorkspace());
        session.setCurrentRun(run);
        panel.resize(1366, 700);
        panel.show();
        waitFor([](const Board&) { return true; });
    }

    void waitFor(const std::function<bool(const Board&)>& wanted) const {
        if (!QTest::qWaitFor([&] { return model.board() && wanted(*model.board()) && showsItsCards(); },
                             patience)) {
            throw std::runtime_error("the panel shows: " + visibleText(panel));
        }
    }

    /// One card stands over the pictures and the references, and one over each column.
    bool showsItsCards() const {
        const auto cards = table.header().viewport()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
        return std::ranges::count_if(cards, &QWidget::isVisible) == model.columnCount() - 1;
    }

    void add(const ColumnChoice& choice) {
        const std::size_t before = model.board()->columns.size();
        panel.addColumn(choice);
        waitFor([&](const Board& board) { return board.columns.size() > before; });
    }

    void choose(const QString& box, const QString& text) const {
        auto& combo = child<QComboBox>(panel, box);
        const int index = combo.findText(text, Qt::MatchStartsWith);
        if (index < 0) {
            throw std::runtime_error("nothing to choose starts with " + text.toStdString());
        }
        combo.setCurrentIndex(index);
    }

    Session session;
    CaptionsPanel panel{session};
    CaptionTable& table = child<CaptionTable>(panel, "Captions by image");
    CaptionModel& model = *qobject_cast<CaptionModel*>(table.model());
};

std::shared_ptr<const Domain> target() {
    return sampleWorkspace().domain(sampleWorkspace().domainNames().back());
}

QString wordsWhere(const MarkedText& text, const std::function<bool(const MarkedWord&)>& marked) {
    QStringList words;
    for (const MarkedWord& word : text.words) {
        if (marked(word)) {
            words << text.text.mid(word.start, word.length);
        }
    }
    return words.join(' ');
}

} // namespace

class CaptionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void saysWhatToDoWithoutARun() {
        Session session;
        CaptionsPanel panel(session);
        panel.show();
        WAIT_FOR(visibleText(panel).find("No data yet") != std::string::npos);
    }

    void marksWords() {
        const auto domain =
            std::make_shared<Domain>(Domain{.items = {{.captions = {"Two dogs run in the café."}}}});
        const auto column = [](const GeneratedCaption& caption, const Tokens& unknown) {
            const auto evaluation = std::make_shared<Evaluation>();
            evaluation->images.push_back({.caption = caption});
            evaluation->wordsOutsideVocabulary = unknown;
            return BoardColumn{.evaluation = evaluation};
        };
        const Board board{
            .columns = {column({"a dog running", {{"a", 0.9F}, {"dog", 0.2F}, {"running", 0.8F}}}, {"café"}),
                        column({"Three red dogs, running!"}, {})},
            .rows = {{{domain, 0}, {0, 0}}}};
        const MarkedRow marks = markRow(board, 0);
        QCOMPARE(
            wordsWhere(*marks.captions[0], [](const MarkedWord& word) { return word.confidence < 0.5F; }),
            "dog");
        QCOMPARE(wordsWhere(*marks.captions[0], &MarkedWord::unsupported), "");
        QCOMPARE(wordsWhere(*marks.captions[1], &MarkedWord::unsupported), "Three red");
        QCOMPARE(wordsWhere(*marks.captions[0], &MarkedWord::differs), "a dog");
        QCOMPARE(wordsWhere(*marks.captions[1], &MarkedWord::differs), "Three red dogs");
        QCOMPARE(
            wordsWhere(marks.references[0], [](const MarkedWord& word) { return !word.unknownTo.isEmpty(); }),
            "café");
    }

    void ofThreeColumnsOnlyWhatOneAloneSaysDiffers() {
        Board board{.rows = {{{std::make_shared<Domain>(Domain{.items = {{}}}), 0}, {0, 0, 0}}}};
        for (const char* text : {"a dog runs", "a cat runs", "a cat sleeps"}) {
            const auto evaluation = std::make_shared<Evaluation>();
            evaluation->images.push_back({.caption = {text}});
            board.columns.push_back({.evaluation = evaluation});
        }
        QStringList differing;
        for (const std::optional<MarkedText>& caption : markRow(board, 0).captions) {
            differing << wordsWhere(*caption, &MarkedWord::differs);
        }
        QCOMPARE(differing, (QStringList{"dog", "", "sleeps"}));
    }

    void theLegendSwitchesAMarkOff() {
        Bench bench;
        for (const bool shown : {false, true, false}) {
            QCOMPARE(bench.model.marks(0).captions[0]->words.front().confidence.has_value(), shown);
            child<QCheckBox>(bench.panel, "unsure").click();
        }
    }

    void showsWhatEvaluateStored() {
        Bench bench;
        const QAbstractItemModelTester tester(&bench.model);
        DataSurvey survey(sampleWorkspace());
        const Evaluation stored =
            findEvaluation(survey, Run::open(sampleWorkspace(), trainedRun()), {}).value();
        QCOMPARE(bench.model.rowCount(), std::ssize(stored.images));
        QCOMPARE(bench.model.index(3, 2).data().toString(), toQt(stored.images[3].caption.text));
        VERIFY_CONTAINS(bench.model.index(3, 1).data().toString().toStdString(),
                        stored.images[3].references.back());
        const std::string header = visibleText(bench.panel);
        VERIFY_CONTAINS(header, "(synthetic)");
        VERIFY_CONTAINS(header, "CIDEr-D " + scoreText(stored.scores.at(ciderKey)).toStdString() + " (" +
                                    scoreText(stored.intervals.at(ciderKey).low).toStdString() + " to ");
        VERIFY_CONTAINS(header,
                        "constant " + scoreText(stored.controls.constant->scores.at(ciderKey)).toStdString());
        screenshot(bench.panel, "captions-one-run");
    }

    void aDialogAddsAnotherDecoder() {
        Bench bench;
        child<QPushButton>(bench.panel, "Add a column…").click();
        auto& dialog = *bench.panel.findChild<ColumnDialog*>();
        child<QComboBox>(dialog, "Run of the column").setCurrentText(toQt(trainedRun()));
        child<QComboBox>(dialog, "Checkpoint").setCurrentIndex(1);
        QTest::keyClick(&child<QComboBox>(dialog, "decode.decoder"), Qt::Key_Home);
        screenshot(dialog, "captions-column-dialog");
        QTest::keyClick(&dialog, Qt::Key_Return);
        bench.waitFor([](const Board& board) { return board.columns.size() == 2; });
        const Evaluation& added = *bench.model.board()->columns[1].evaluation;
        QCOMPARE(added.decoder, "greedy");
        QCOMPARE(bench.model.headerData(2, Qt::Horizontal, Qt::DisplayRole).toString(),
                 toQt(trainedRun()) + ", beam");
        screenshot(bench.panel, "captions-two-decoders");
        QCOMPARE(added.step.value(), Run::open(sampleWorkspace(), trainedRun()).checkpointSteps().front());

        Q_EMIT bench.table.header().removalRequested(0);
        bench.waitFor([](const Board& board) { return board.columns.size() == 1; });
        QCOMPARE(bench.model.board()->columns[0].evaluation->decoder, "greedy");
    }

    void aColumnThatFailsLeavesTheOthers() {
        Bench bench;
        bench.add({trainedRun(), 123456});
        WAIT_FOR(visibleText(bench.panel).find("no checkpoint at step 123456") != std::string::npos);
        QVERIFY(!bench.model.index(0, 2).data().toString().isEmpty());
    }

    void aWordShowsItsAlternativesAndAttention() {
        Bench bench;
        const QModelIndex cell = bench.model.index(0, 2);
        QMouseEvent move(QEvent::MouseMove, bench.table.wordRect(cell, {0, 0}).center(), QPointF(),
                         Qt::NoButton, {}, {});
        QApplication::sendEvent(bench.table.viewport(), &move);
        auto& popup = *bench.panel.findChild<WordPopup*>();
        QVERIFY(popup.isVisible());
        WAIT_FOR(popup.insight() != nullptr);
        const WordChoice& said = bench.model.board()->caption(0, 0)->words.front();
        QCOMPARE(popup.insight()->chosen.word, said.word);
        VERIFY_NEAR(popup.insight()->chosen.probability, said.probability, 0.02);
        QCOMPARE(popup.insight()->alternatives.size(), 5U);
        QCOMPARE(popup.insight()->attention.size(), popup.insight()->gridSide * popup.insight()->gridSide);
        screenshot(popup, "captions-word");

        bench.table.setCurrentIndex(cell);
        QTest::keyClick(&bench.table, Qt::Key_BracketLeft);
        QCOMPARE(popup.insight()->chosen.word, bench.model.board()->caption(0, 0)->words.back().word);
        QTest::keyClick(&bench.table, Qt::Key_Escape);
        QVERIFY(!popup.isVisible());
    }

    void importedResultsAreSortedByTheirLead() {
        Bench bench;
        importInto(bench, "other-tool");
        VERIFY_CONTAINS(visibleText(bench.panel), "p ≤ 0.001");
        bench.choose("Order", "Where other-tool beats");
        const Board& board = *bench.model.board();
        std::vector<double> leads;
        for (int row = 0; row < bench.model.rowCount(); ++row) {
            const std::size_t shown = bench.model.boardRow(row);
            leads.push_back(*board.score(shown, 1, ciderKey) - *board.score(shown, 0, ciderKey));
        }
        QVERIFY(std::ranges::is_sorted(leads, std::greater()) && leads.front() > leads.back());
        screenshot(bench.panel, "captions-two-runs");
        bench.choose("Order", "Worst of other-tool");
        QCOMPARE(bench.model.index(0, 3).data().toString(), toQt(markup));

        bench.choose("Order", "In the data");
        child<QLineEdit>(bench.panel, "Search").setText("ZEBRA more");
        QCOMPARE(bench.model.rowCount(), 1);
        Q_EMIT bench.table.header().detailsRequested(1);
        auto& details = *bench.panel.findChild<ScoreDialog*>();
        VERIFY_CONTAINS(visibleText(details), "distinct captions");
        screenshot(details, "captions-scores");
    }

    void followsADomainAndTheMapsSelection() {
        Bench bench;
        const Domain& source = *bench.session.domains().front();
        bench.choose("Images", toQt(source.name));
        bench.waitFor([&](const Board& board) { return board.request.scope.domain == source.name; });
        VERIFY_CONTAINS(visibleText(bench.panel), "one of the run's sources");

        bench.session.selectImages(
            {{target()->name, target()->items[5].id}, {source.name, source.items[7].id}});
        QCOMPARE(child<QComboBox>(bench.panel, "Images").currentData().toString(), toQt(source.name));
        bench.session.showPanel("captions.selection");
        bench.waitFor([](const Board& board) { return board.rows.size() == 2; });
        QCOMPARE(bench.model.image(0).key(), source.name + '/' + source.items[7].id);
        QVERIFY(bench.model.board()->score(1, 0, rougeKey));
        // The run trained on the source's image, so that has a caption and no score.
        QVERIFY(bench.model.board()->caption(0, 0) != nullptr && !bench.model.board()->score(0, 0, rougeKey));

        bench.session.showImage("captions", {source.name, source.items[9].id});
        bench.waitFor([](const Board& board) { return board.rows.size() == 1; });
        QCOMPARE(bench.model.image(bench.table.currentIndex().row()).index, 9U);
    }

    void aDroppedPictureGetsTheCaptionOfItsOriginal() {
        Bench bench;
        const QString expected = bench.model.index(2, 2).data().toString();
        const fs::path copy = scratch_.write("my 照片.png", readFile(bench.model.image(2).item().file));
        drop(bench.panel, scratch_.write("notes.png", "no picture"));
        WAIT_FOR(visibleText(bench.panel).find("notes.png") != std::string::npos);
        drop(bench.panel, copy);
        bench.waitFor([](const Board& board) { return board.rows.size() == 1; });
        QCOMPARE(bench.model.index(0, 0).data().toString(), "my 照片.png");
        QCOMPARE(bench.model.index(0, 2).data().toString(), expected);
        screenshot(bench.panel, "captions-dropped");
    }

    void starsAreKeptAndExportedAsText() {
        Bench bench;
        importInto(bench, "<b>&");
        child<QPushButton>(bench.panel, "Export starred…").click();
        VERIFY_CONTAINS(visibleText(bench.panel), "Star some rows first");
        for (const int row : {0, 4}) {
            bench.table.setCurrentIndex(bench.model.index(row, 0));
            QTest::keyClick(&bench.table, Qt::Key_Space);
        }
        QVERIFY(visibleText(bench.panel).find("Star some rows first") == std::string::npos);
        QVERIFY(Stars(sampleWorkspace().folder()).contains(bench.model.image(4).key()));
        bench.choose("Rows to show", "Starred");
        QCOMPARE(bench.model.rowCount(), 2);

        FigureChoice choice{{QSize(660, 0), 0.72}};
        const auto exported = [&](const std::string& name) {
            bench.panel.exportStarred(scratch_ / name, choice);
            return QTest::qWaitFor([&] { return fs::exists(scratch_ / name); }, patience)
                       ? toQt(readFile(scratch_ / name))
                       : "";
        };
        const QString page = exported("stars.html");
        QVERIFY(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
        QCOMPARE(page.count("src=\"data:image/jpeg;base64,/9j/"), 2);
        QCOMPARE(page.count("src="), 2);
        QVERIFY(page.contains("(synthetic)"));

        QXmlStreamReader svg(exported("stars.svg"));
        QString text;
        while (!svg.atEnd()) {
            QVERIFY(svg.readNext() != QXmlStreamReader::Invalid && svg.name() != u"script");
            text += svg.text();
        }
        QVERIFY(text.contains("<script>") && text.contains("(synthetic)"));
        QVERIFY(exported("stars.pdf").startsWith("%PDF"));
        QVERIFY(!exported("stars.png").isEmpty());
        QLabel figure;
        figure.setPixmap(QPixmap(toQt(scratch_ / "stars.png")).scaledToWidth(1200, Qt::SmoothTransformation));
        QVERIFY(!figure.pixmap().isNull());
        screenshot(figure, "captions-figure");
        QCOMPARE(QImage(toQt(scratch_ / "stars.png")).width() / 3, 660);

        choice = {.paper = choice.paper,
                  .notes = false,
                  .marks = false,
                  .references = 0,
                  .names = {{"<b>&", "Ours"}}};
        const QString bare = exported("bare.html");
        const QString reference = toQt(bench.model.image(0).item().captions.back());
        QVERIFY(bare.contains(">Ours<") && !bare.contains("<span") && !bare.contains("CIDEr") &&
                !bare.contains(reference));
    }

    void aDecimalCommaChangesNoScore() {
        const auto shown = [] {
            const Bench bench;
            return visibleText(bench.panel) +
                   bench.model.index(0, 2).data(Qt::AccessibleDescriptionRole).toString().toStdString();
        };
        const std::string usual = shown();
        USE_COMMA_LOCALE();
        QCOMPARE(shown(), usual);
    }

private:
    /// Drops a results file in which the first image has `markup`, and each other one a reference.
    void importInto(Bench& bench, const QString& name) const {
        Json results = Json::array();
        for (const std::size_t index : splitDomain(*target(), {}).test) {
            const Item& item = target()->items[index];
            results.push_back(
                {{"image_id", item.id}, {"caption", results.empty() ? markup : item.captions.front()}});
        }
        drop(bench.panel, scratch_.write("results.json", results.dump()));
        auto& dialog = *bench.panel.findChild<ImportResultsDialog*>();
        screenshot(dialog, "captions-import");
        child<QLineEdit>(dialog, "Name of the run").setText(name);
        bench.choose("Domain of the images", toQt(target()->name));
        child<QPushButton>(dialog, "Import").click();
        bench.waitFor([](const Board& board) { return board.columns.size() == 2; });
    }

    Scratch scratch_;
};

CROSSCAP_TEST(CaptionsTest)
#include "captions_test.moc"
