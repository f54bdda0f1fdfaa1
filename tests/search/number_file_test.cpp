#include "bow/search/measures/number_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <initializer_list>

#include "bow/base/error.h"
#include "bow/base/support/random.h"

namespace bow {
namespace {

using namespace std::string_view_literals;
using Texts = std::initializer_list<std::string_view>;
using Refusals = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// The numbers as text, with a bar between rows, or the error.
template <class Parse>
std::string reading_of(const Parse& parse, std::string_view text) {
  try {
    const auto result = parse(text, "f.csv");
    if constexpr (std::is_same_v<decltype(result), const Matrix>) {
      std::vector<std::string> rows(result.rows);
      for (size_t i = 0; i < rows.size(); ++i) rows[i] = fmt::format("{}", fmt::join(result[i], " "));
      return fmt::format("{}", fmt::join(rows, " | "));
    } else {
      return fmt::format("{}", fmt::join(result, " "));
    }
  } catch (const Error& error) {
    EXPECT_FALSE(error.remedy().empty()) << text;
    return error.what();
  }
}

template <class Parse>
void expect_read(const Parse& parse, std::string_view numbers, Texts texts) {
  for (const std::string_view text : texts) EXPECT_EQ(reading_of(parse, text), numbers) << text;
}

template <class Parse>
void expect_refused(const Parse& parse, Refusals refusals) {
  for (const auto& [text, cause] : refusals)
    EXPECT_THAT(reading_of(parse, text), testing::HasSubstr(std::string(cause))) << text;
}

TEST(NumberFiles, ReadAsPeopleAndSpreadsheetsSaveThem) {
  expect_read(parse_vector, "1.5 -2 30",
              {"1.5 -2 30",
               "1.5,-2,30,\n,,,\n",
               "\ufeff1.5\r\n-2\r\n3E+01\r\n",
               "sep=;\r1,5;-2;+30",
               "sep=;\n1,5\n-2\n30",
               "1,5\t\u22122\t30",
               "1.5,\t-2,\t30",
               "1.5 -2\t30",
               "\t1.5,-2,30",
               R"("1,5","-2","30")",
               R"("1,5" "-2" "30")",
               "\"1,5\"\n-2\n30",
               "1.5,-2\n30,",
               "1.5,\n-2,\n30\n",
               "Run of 2024\n\nx,y,z\n1.5, -2, 30 # first\n# done",
               "Histogram 1\n1.5\n\n-2\n30",
               "Title\n\"\"\nx\n1.5\n-2\n30",
               "#counts\n1.5\n-2\n30\n#",
               "H\xf6he [m]\n1.5\n-2\n30",
               ",1.5\n,-2\n,30",
               ",x1,x2,x3\n,1.5,-2,30",
               "1.5\u00a0;\u00a0-2;30",
               "bin,count\n1,1.5\n2,-2\n3,30",
               "bin count\n0 1.5\n1 -2\n2 30",
               "\xff\xfe"
               "1\0.\0005\0 \0-\0002\0 \0003\0000\0"sv});
  expect_read(parse_vector, "0 1 2 3 4 5", {"0 1 2\n3 4 5", "Six bins\n0 1 2 3\n4 5", "0,1,2,\n3,4,5,"});
  expect_read(parse_vector, "5 100 200", {"5 100 200", "5,100,200", "5, 100, 200"});
}

TEST(NumberFiles, ReadListsByTheirBracketsAndNotTheirLines) {
  expect_read(parse_vector, "0 1 7 5",
              {"[0, 1, 7, 5]", "[0,1,\n7,5]", "[\n\t0,\n\t1,\n\t7,\n\t5\n]", "[0. 1.\n 7. 5.]",
               "[[0],[1],[7],[5]]", "[0;1;7;5]", "x = [\n0,\n1,\n7,\n5\n]"});
  expect_read(parse_vector, "1", {"[1]", "[1,]"});
  expect_read(parse_signature, "2 0.5 | 1 3",
              {"[[2,0.5],[1,3]]", "[[2.  0.5]\n [1.  3. ]]", "[[2\n  0.5]\n [1\n  3]]", "[2 0.5\n1 3]",
               "[\n [\n  2,\n  0.5\n ],\n [\n  1,\n  3\n ]\n]"});
  expect_refused(parse_vector, {{"[0 1 2 ... 8 9]", "'...' is not a number"},
                                {"x = [1,\n2,\n3]", "line 1: 'x =' is not a number"},
                                {"[1,2;3,4]", "may have decimal commas"},
                                {"[1, null]", "'null' is not a number"}});
}

TEST(NumberFiles, HaveOneNotation) {
  expect_read(parse_vector, "1500 2.5 7",
              {"1.500;2,5;7", "1.500\t2,5\t7", "1\u00a0500;2,5;7", "1\u202f500;2,5;7", "1 500;2,5;7",
               "1'500;2.5;7", "\"1,500\",2.5,7", "1,500\t2.5\t7", "1.500,0;2,5;7", "1\u00a0500\n2.5\n7"});
  expect_read(parse_vector, "1.5 2.25 7",
              {"1,500;2,25;7", "1.500;2.25;7", "1.500\t2.250\t7.000", "1.500,2.250,7"});
  expect_read(parse_vector, "1234567 1500", {"1.234.567;1.500", "1,234,567;1,500"});
  expect_read(parse_vector, "1.125 7", {"1.125 7", "1.125\n7"});
  expect_refused(parse_vector,
                 {{"1,234;5", "f.csv, line 1: '1,234' may be 1234 or 1.234"},
                  {"414,735\t1.265", "'414,735' may be 414735 or 414.735"},
                  {"800;1.500;7", "'1.500' may be 1.5 or 1500"},
                  {"800\n1.500\n7", "line 2: '1.500' may be 1.5 or 1500"},
                  {"1.5;2\n2,5;3", "line 2: '2,5' has other decimal or thousands marks than '1.5' on line 1"},
                  {"1.500;2\u00a0600;2,5", "has other decimal or thousands marks"},
                  {"1 500;2 600", "'1 500' may be one number or several"},
                  {"1 500\t7", "'1 500' may be one number or several"},
                  {"1 2;3 4", "'1 2' is not a number"},
                  {"1,5 2,5", "'5 2' is not a number"},
                  {"0,05\n0,95", "'05' looks like the end of a number"}});
}

TEST(NumberFiles, RefuseASeparatorThatMayBePartOfANumber) {
  expect_refused(parse_vector, {{"0,5\n1,25", "line 1: '0,5' may be one number or several"},
                                {"1,2\n3,4", "'1,2' may be one number or several"},
                                {"800\n1,234.5", "line 2: '1,234.5' may be one number or several"},
                                {"1 500\n800", "'1 500' may be one number or several"},
                                {"1,5, 2,5, 7", "'1,5' may be one number or several"}});
  expect_read(parse_matrix, "2 1 | 1 2", {"2,1\n1,2", "2, 1\n1, 2"});
  expect_read(parse_signature, "1 500 | 2 600", {"1 500\n2 600", "1,500\n2,600"});
}

TEST(NumberFiles, KeepEmptyCellsInTheirPlaces) {
  expect_refused(parse_vector, {{",5,3,4", "f.csv, line 1: ',5,3,4' has no number in cell 1"},
                                {"\t5\t3\t4", "has no number in cell 1"},
                                {";5;3;4", "has no number in cell 1"},
                                {"5,,4", "has no number in cell 2"},
                                {"5\t\t4", "has no number in cell 2"},
                                {"5,3,\n4,1,2", "line 1: '5,3,' has no number in cell 3"},
                                {"5\t\n\t3", "line 2"},
                                {",5\n3,4", "has no number in cell 1"},
                                {",5,3\n,4,1", "has no number in cell 1"},
                                {"a,b,c\n5,3,", "has no number in cell 3"},
                                {"x\n\"\"\n3", "line 2"},
                                {",0\n0,5\n1,\n2,7", "line 3: '1,' has no number in cell 2"},
                                {",0,1,2\n0,5,3,", "has no number in cell 4"},
                                {",0,1\n5,3,4", "'5' may label its row or be one of its numbers"}});
}

TEST(NumberFiles, LeaveOutTheLabelsOfPandasAndR) {
  expect_read(parse_vector, "5 0 7",
              {",0\n0,5\n1,0\n2,7\n", ",0\n7,5\n1,0\n4,7\n", ",count\n7,5\n1,0\n4,7\n", ",0,1,2\n0,5,0,7\n",
               ",a,b,c\n0,5,0,7\n", ",0\nred,5\ndark blue,0\n\"[0, 1)\",7\n", ";0\n0;5,0\n1;0,0\n2;7,0\n",
               "\t0\n0\t5\n1\t0\n2\t7\n", "   0  1  2\n0  5  0  7", "\"\",\"x\"\n\"1\",5\n\"2\",0\n\"3\",7\n",
               "\"x\"\n\"1\" 5\n\"2\" 0\n\"3\" 7\n", "\"x\"\n\"1\"\t5\n\"2\"\t0\n\"3\"\t7\n", "[1] 5 0 7\n",
               "> x\n [1] 5 0\n [3] 7\n", "     [,1]\n[1,]    5\n[2,]    0\n[3,]    7\n"});
  const Texts tables = {",0,1\n0,2.0,0.5\n1,1.0,3.0\n",
                        ",a,b\na,2.0,0.5\nb,1.0,3.0\n",
                        "\"\";\"V1\";\"V2\"\n\"1\";2;0,5\n\"2\";1;3\n",
                        "\"V1\" \"V2\"\n\"1\" 2 0.5\n\"2\" 1 3\n",
                        "     [,1] [,2]\n[1,]    2  0.5\n[2,]    1  3.0\n",
                        "     [,1]\n[1,]    2\n[2,]    1\n     [,2]\n[1,]  0.5\n[2,]  3.0\n",
                        "     a\n[1,] 2\n[2,] 1\n       b\n[1,] 0.5\n[2,] 3.0\n"};
  expect_read(parse_matrix, "2 0.5 | 1 3", tables);
  expect_read(parse_signature, "2 0.5 | 1 3", tables);
  for (const std::string_view table : tables)
    expect_refused(parse_vector, {{table, "table of 2 rows and 2 columns"}});
  expect_refused(parse_vector, {{"[1] 5 0\n[1] 7", "line 2: '[1]' is not the position that R prints next"},
                                {"[1] 5 NA", "'NA' is not a number"},
                                {" [,1] [,2]\n[1,] 1 2\n[2,] 3", "lacks some numbers"}});
}

TEST(NumberFiles, RefuseNumbersThatMayBeLabels) {
  expect_refused(parse_vector, {{"1,0.5\n2,0.5\n3,0", "first column may only number the bins"},
                                {"1 2\n2 3\n3 4", "first column may only number the bins"},
                                {"0,1,2\n5,0,0", "first row may only number the bins"},
                                {"count,\n5.5,0\n3,1\n7,2", "last column may only number the bins"},
                                {"  v\n1 5\n2 0", "'1' may label its row"},
                                {"from;count\n10;4\n20;7", "table of 2 rows and 2 columns"}});
  expect_refused(parse_signature,
                 {{"0,0.5,3\n1,0.5,4", "may be weights or only number the rows"},
                  {"w\tx\n1\t5\t3\n2\t5\t4", "'1' may label its row"},
                  {"x,weight\n5,1\n7,3", "'weight' is not the first column"},
                  {"id,w,x\n1,5,3\n2,5,4\n3,5,9", "may be weights or only number the rows"}});
  expect_read(parse_signature, "0 5 3 | 1 5 4", {"weight,x,y\n0,5,3\n1,5,4", "0.0e+00 5 3\n1.0e+00 5 4"});
  expect_read(parse_matrix, "0 1 2 | 1 0 1 | 2 1 0", {"0 1 2\n1 0 1\n2 1 0"});
}

TEST(NumberFiles, NeverTakeAFailedNumberForAHeading) {
  expect_refused(parse_vector, {{"1\n2\nNaN", "f.csv, line 3: 'NaN' is not a finite number"},
                                {"nan\n2", "line 1"},
                                {"1e999", "not a finite number"},
                                {"1\n#N/A\n2", "'#N/A' is not a number"},
                                {"#N/A\n2", "'#N/A' is not a number"},
                                {"#NAME?\n2", "'#NAME?' is not a number"},
                                {"value\nn/a\n2", "'n/a' is not a number"},
                                {"<0.1\n2", "'<0.1' is not a number"},
                                {"\uff15\n2", "is not a number"},
                                {"about 2.5\n3", "'about 2.5' may be a title or a value"},
                                {"count\nabout 2\n3", "line 2: 'about 2' may be a title or a value"},
                                {"O.5 3\n1 2", "'O.5' is not a number"},
                                {"x y\n", "holds no numbers"},
                                {"[]", "holds no numbers"},
                                {"1\0002"sv, "is not text"}});
  expect_refused(parse_matrix, {{"1 2\n\n3", "line 3: '3' has 1 number, but line 1 has 2"}});
}

/// One way for a program to save a table.
struct TableWriter {
  std::string_view separator;
  char decimal;
  std::string_view grouping;
  bool quotes;
  bool names;
  bool labels;
  bool fixed;

  std::string cell(double value) const {
    const std::string plain = fixed ? fmt::format("{:.3f}", value) : fmt::format("{}", value);
    const size_t point = std::min(plain.find('.'), plain.size());
    std::string text;
    for (size_t i = 0; i < plain.size(); ++i) {
      text += i == point ? decimal : plain[i];
      if (i + 1 < point && (point - i) % 3 == 1 && plain[i] != '-') text += grouping;
    }
    return quotes || text.find(separator[0]) != std::string::npos ? '"' + text + '"' : text;
  }

  std::string file(const Matrix& table) const {
    std::string text;
    if (names || labels) {
      for (size_t c = 0; c < table.columns; ++c)
        text += fmt::format("{}{}{}", c > 0 || labels ? separator : "", names ? "x" : "", c);
      text += '\n';
    }
    for (size_t r = 0; r < table.rows; ++r) {
      if (labels) text += std::to_string(r);
      for (size_t c = 0; c < table.columns; ++c)
        text += fmt::format("{}{}", c > 0 || labels ? separator : "", cell(table[r][c]));
      text += '\n';
    }
    return text;
  }
};

TEST(NumberFiles, InEveryDialectAreReadExactlyOrRefused) {
  Random random(14);
  const auto one_of = [&](Texts texts) { return texts.begin()[random() % texts.size()]; };
  const auto coin = [&] { return random() % 2 == 0; };
  constexpr int kTrials = 20000;
  int read = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const char decimal = coin() ? '.' : ',';
    const TableWriter writer{one_of({",", ", ", ";", "\t", " "}),
                             decimal,
                             one_of({"", "", decimal == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'"}),
                             random() % 4 == 0,
                             coin(),
                             coin(),
                             random() % 4 == 0};
    const size_t rows = 1 + random() % 4;
    Matrix table(rows, (rows == 1 ? 2 : 1) + random() % 4);
    const uint64_t range = std::array{4, 3000, 3000000}[random() % 3];
    const double unit = std::array{1, 2, 1000}[random() % 3];
    for (double& value : table.values)
      value =
          static_cast<double>(static_cast<int64_t>(random() % range) * (random() % 8 == 0 ? -1 : 1)) / unit;
    const std::string text = writer.file(table);
    // Without a semicolon or a decimal comma, 1.234 is what programs write for a fraction, and is read so.
    const auto has_comma = [&](double value) { return writer.cell(value).find(',') != std::string::npos; };
    if (writer.grouping == "." && text.find(';') == std::string::npos &&
        std::ranges::none_of(table.values, has_comma))
      continue;

    for (const auto parse : {parse_matrix, parse_signature}) {
      if (table.columns == 1) break;
      const std::string reading = reading_of(parse, text);
      if (reading.starts_with("f.csv")) continue;
      ASSERT_EQ(reading, reading_of([&](auto...) { return table; }, text)) << text;
      ++read;
    }
    const std::string reading = reading_of(parse_vector, text);
    // A named column that counts the rows is documented to number the bins.
    if (reading.starts_with("f.csv") ||
        (writer.names && !writer.labels && table.columns == 2 && table.rows > 1))
      continue;
    ASSERT_EQ(reading, fmt::format("{}", fmt::join(table.values, " "))) << text;
  }
  EXPECT_GT(read, kTrials);
}

}  // namespace
}  // namespace bow
