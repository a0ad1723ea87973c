"""Reads the slash of a rate in Chinese, which may be spoken after the amount or before it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import each, either, say
from asrscore.normalizers.engine.rules import END, Match, Rule, any_of
from asrscore.normalizers.languages.eastern_numbers import ALONE_BEFORE, RANGE_MARK
from asrscore.normalizers.numbers.amounts import amount_pattern, parse_amount, quantity, with_noun
from asrscore.normalizers.numbers.grammar import Numbers

# Both lists are closed, because a slash also means "or".
_COUNTED = """元 块 蚊 美元 港元 欧元 日元 英镑 公里 千米 米 厘米 毫米 英里 海里 吨 公斤 千克 斤 克 毫克 微克 升 毫升
    立方米 毫摩尔 千卡 大卡 度 次 转 下 步 帧 字 个 人 件 片 粒 台 辆 天 小时 分钟"""
_PER = """年 月 周 星期 天 日 晚 小时 分钟 分 秒钟 秒 吨 公斤 千克 斤 两 磅 克 盎司 升 公升 分升 毫升 桶 公里 千米 米
    平方公里 平方米 平米 立方米 平方呎 呎 亩 公顷 度 人 位 户 次 个 只 件 份 张 本 套 台 瓶 杯 碗 盒 包 袋 箱 间 股"""
_SAID_AS = {"元": "元|块|块钱|蚊", "分": "分|分钟", "秒": "秒|秒钟", "月": "月|个月", "小时": "小时|个小时"}
_SPEEDS = {"小时": "时速", "秒": "秒速"}


def with_rates(numbers: Numbers) -> Numbers:
    """Adds a rule for "80公里/小时", and one for the slash alone where the amount is no plain number: "2万元/年"."""
    amount = amount_pattern(numbers)
    counted = any_of([*_COUNTED.split(), *(symbol for symbol in numbers.units if symbol.isalpha())])
    per = rf"(?:{any_of(_PER.split())}|{any_of(numbers.units)}{END})"
    measure = rf"{ALONE_BEFORE}(?:(?P<start>{amount}){RANGE_MARK})?(?P<amount>{amount})\s?(?P<counted>{counted})"
    # One side is in characters. A rate of two symbols, such as km/h, is a unit in the file.
    slash = rf"\s?/\s?(?P<per>{per})(?<=\p{{Han}}\s?/.{{1,6}}|\p{{Han}})"
    read = partial(_read_rate, numbers)
    whole = Rule(measure + slash, read, "/", example="80公里/小时")
    rest = Rule(rf"(?<={any_of(_COUNTED.split())}){slash}", read, "/", example="2万元/年")
    return replace(numbers, per="每", rules=(whole, rest, *numbers.rules))


def _read_rate(numbers: Numbers, match: Match) -> Iterable[str]:
    per = _nouns(numbers, match["per"])
    if not match.groupdict().get("amount"):
        return say("每|一|", per)
    count = quantity(numbers, parse_amount(numbers, match["amount"]))
    if match["start"]:
        count = say(quantity(numbers, parse_amount(numbers, match["start"])), f"{numbers.to}|", count)
    measure = with_noun(count, _nouns(numbers, match["counted"]))
    speeds = [_SPEEDS[noun] for noun in each(per) if noun in _SPEEDS]
    return either(say(measure, "每|一|", per), say("每|一", per, measure), say(speeds, measure))


def _nouns(numbers: Numbers, written: str) -> str:
    if written in numbers.units:
        return f"{numbers.units[written]}|{written}"
    return _SAID_AS.get(written, written)
