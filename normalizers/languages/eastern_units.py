"""Units and currencies in Chinese, Japanese and Korean."""

from asrscore.normalizers.numbers.grammar import Currency

# Each row has the symbols, then their readings in the three languages.
_UNITS = """
    %          百分之{}                 パーセント                          퍼센트|프로
    ‰          千分之{}                 パーミル                            퍼밀
    °          度                       度                                  도
    °C         摄氏度|度|摄氏{}度       度|摂氏{}度|度シー                  도|섭씨{}도|도씨
    °F         华氏度|华氏{}度          華氏{}度                            화씨{}도
    km         公里|千米                キロメートル|キロ                   킬로미터|킬로|키로
    m          米|公尺                  メートル                            미터
    cm         厘米|公分                センチメートル|センチ               센티미터|센티|센치
    mm         毫米                     ミリメートル|ミリ                   밀리미터|밀리|미리
    μm,µm      微米                     マイクロメートル|ミクロン           마이크로미터
    nm         纳米|奈米                ナノメートル                        나노미터|나노
    ft         英尺                     フィート                            피트
    km²,km2    平方公里|平方千米        平方キロメートル|平方キロ           제곱킬로미터|평방킬로미터
    m²,m2      平方米|平米|平方公尺     平方メートル|平米                   제곱미터|평방미터
    cm²,cm2    平方厘米|平方公分        平方センチメートル|平方センチ       제곱센티미터
    mm²,mm2    平方毫米                 平方ミリメートル                    제곱밀리미터
    ha         公顷                     ヘクタール                          헥타르
    m³,m3      立方米|立方公尺          立方メートル|立米                   세제곱미터|입방미터
    cm³,cm3    立方厘米                 立方センチメートル|立方センチ       세제곱센티미터
    l          升|公升                  リットル                            리터
    dl         分升                     デシリットル                        데시리터
    ml         毫升                     ミリリットル|ミリ                   밀리리터|밀리|미리
    cc         cc|毫升                  シーシー                            시시|씨씨
    t          吨                       トン                                톤
    kg         公斤|千克                キログラム|キロ                     킬로그램|킬로|키로
    g          克|公克                  グラム                              그램
    mg         毫克                     ミリグラム|ミリ                     밀리그램
    μg,µg      微克                     マイクログラム                      마이크로그램
    lb,lbs     磅                       ポンド                              파운드
    oz         盎司                     オンス                              온스
    h          小时|个小时              時間                                시간
    min        分钟|分                  分                                  분
    s,sec      秒|秒钟                  秒                                  초
    ms         毫秒                     ミリ秒                              밀리초
    mph        英里每小时|每小时{}英里  マイル毎時|時速{}マイル             시속{}마일
    Hz         赫兹|赫                  ヘルツ                              헤르츠
    kHz        千赫兹|千赫              キロヘルツ                          킬로헤르츠
    MHz        兆赫兹|兆赫              メガヘルツ                          메가헤르츠
    GHz        吉赫兹|吉赫|G赫兹        ギガヘルツ                          기가헤르츠
    W          瓦|瓦特                  ワット                              와트
    kW         千瓦                     キロワット                          킬로와트
    MW         兆瓦                     メガワット                          메가와트
    mW         毫瓦                     ミリワット                          밀리와트
    kWh        千瓦时                   キロワット時|キロワットアワー       킬로와트시
    V          伏|伏特                  ボルト                              볼트
    kV         千伏                     キロボルト                          킬로볼트
    mA         毫安                     ミリアンペア                        밀리암페어
    mAh        毫安时|毫安              ミリアンペア時|ミリアンペアアワー   밀리암페어시
    Pa         帕|帕斯卡                パスカル                            파스칼
    hPa        百帕                     ヘクトパスカル                      헥토파스칼
    kPa        千帕                     キロパスカル                        킬로파스칼
    dB         分贝                     デシベル                            데시벨
    cal        卡|卡路里                カロリー                            칼로리
    kcal       千卡|大卡                キロカロリー                        킬로칼로리
    rpm        转每分钟|转              回転毎分|回転                       알피엠
    KB         KB|千字节                キロバイト                          킬로바이트
    MB         MB|兆|兆字节             メガバイト|メガ                     메가바이트|메가
    GB         GB|G|个G|吉字节          ギガバイト|ギガ                     기가바이트|기가
    TB         TB|T|个T|太字节          テラバイト|テラ                     테라바이트|테라
    G          G                        G|ジー|ギガ                         G|지|기가
    M          M|兆|米                  M|メガ|メートル                     M|메가|미터
    S          S                        S|エス                              S|에스
    T          T|吨                     T|テラ|トン                         T|테라|톤
"""
_RATES = ("km/h", "m/h", "km/s", "m/s", "m/min", "km/l", "mg/l", "mg/dl", "mg/kg", "g/l", "g/ml", "kg/m³", "kg/m²")
_SPEEDS = {"h": ("时速", "時速", "시속"), "min": ("分速", "分速", "분속"), "s": ("秒速", "秒速", "초속")}

# The last words of a row are the currency's hundredth, where one is said.
_CURRENCIES = """
    $,US$,USD  美元|美金           ドル|米ドル|アメリカドル   달러|불|미국달러   美分   セント       센트
    €,EUR      欧元                ユーロ                     유로               欧分   セント       센트
    £,GBP      英镑|镑             ポンド|英ポンド            파운드             便士   ペンス       펜스
    HK$,HKD    港元|港币           香港ドル                   홍콩달러           仙     セント       센트
    A$,AUD     澳元|澳币           豪ドル|オーストラリアドル  호주달러           分     セント       센트
    CA$,CAD    加元|加币           カナダドル                 캐나다달러         分     セント       센트
    S$,SGD     新加坡元|新元       シンガポールドル           싱가포르달러       分     セント       센트
    NZ$,NZD    新西兰元|纽币       ニュージーランドドル       뉴질랜드달러       分     セント       센트
    NT$,TWD    新台币|元|新台币{}元  台湾ドル                 대만달러
    ¥          元|块|块钱|人民币|元人民币|日元  円|元         엔|위안
    CNY,RMB,CN¥,CNY¥  元|人民币|元人民币|人民币{}元  元|人民元  위안
    JPY,JP¥,JPY¥  日元|日圆        円                         엔
    ₩,KRW      韩元|韩币           ウォン                     원
    CHF        瑞士法郎            スイスフラン               스위스프랑
    ₹,INR      卢比|印度卢比       ルピー|インドルピー        루피
    ₽,RUB      卢布                ルーブル                   루블
    ฿,THB      泰铢                バーツ                     바트
    ₫,VND      越南盾              ドン                       동
    ₱,PHP      比索|菲律宾比索     ペソ                       페소
    ₺          里拉|土耳其里拉     リラ|トルコリラ            리라
"""
_COLUMNS = ("zh", "ja", "ko")


def units(code: str, per: str) -> dict[str, str]:
    """Builds a language's table of units.

    `per` lists the ways to say a rate, with {unit} and {other} for its two nouns and {} for the number.
    """
    column = _COLUMNS.index(code)
    table = {symbol: words[0] for symbol, words in _rows(_UNITS, column).items()}
    for rate in _RATES:
        unit, other = rate.split("/")
        others = table[other].split("|")[:1]
        if code == "ja" and other == "h":
            others.insert(0, "時")
        ways = [per.format("{}", unit=noun, other=name) for name in others for noun in table[unit].split("|")]
        speeds = [f"{_SPEEDS[other][column]}{{}}{noun}" for noun in table[unit].split("|") if other in _SPEEDS]
        table[rate] = "|".join(ways + speeds if code == "zh" else speeds + ways)
    return table


def currencies(code: str) -> dict[str, Currency]:
    return {symbol: Currency(*words) for symbol, words in _rows(_CURRENCIES, _COLUMNS.index(code)).items()}


def _rows(table: str, column: int) -> dict[str, list[str]]:
    rows = map(str.split, table.strip().splitlines())
    return {symbol: words[column :: len(_COLUMNS)] for symbols, *words in rows for symbol in symbols.split(",")}
