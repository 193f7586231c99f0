// The named swizzles, as a chain of base classes: each adds those that need one more lane.
// Those that repeat a lane are read-only.
#pragma once

#include "shale/detail/handle.hpp"

namespace shale {

template <class S, int N>
class Vec;

namespace detail {

template <class S, int N>
class Swizzled;

/// Where the lanes of a swizzle came from.
struct Origin {
  Handle* source;
  Selection selection;
  CallSite site;
};

/// A swizzle spelled as decimal digits, with 1 for x: 321 is zyx.
struct LaneDigits : Selection {
  constexpr LaneDigits(int digits) : Selection{0, 0} {
    for (; digits != 0; digits /= 10, ++count) {
      lanes = static_cast<std::uint8_t>(4 * lanes + digits % 10 - 1);
    }
  }
};

/// The state of every scalar and vector.
struct Value {
  explicit Value(const Handle& handle) : shale_handle(handle) {}
  /// The origin of `selection` of this temporary, which may itself be a swizzle.
  [[nodiscard]] Origin shale_origin_through(Selection selection, CallSite site);

  Handle shale_handle;
  const Origin* shale_origin = nullptr;
};

// Every user's file parses some 1,400 of these functions, so they are as small as they can be.
// clang-format off
#define SHALE_READ(name, count, digits) \
  Vec<S, count> name(CallSite site = {}) const { return {this, digits, site}; }
#define SHALE_WRITE(name, count, digits)                                                \
  Vec<S, count> name(CallSite site = {}) const& { return {this, digits, site}; }        \
  Swizzled<S, count> name(CallSite site = {}) & { return {this, digits, site, false}; } \
  Swizzled<S, count> name(CallSite site = {}) && { return {this, digits, site, true}; }
#define SHALE_R(xyzw, rgba, stpq, count, digits) \
  SHALE_READ(xyzw, count, digits) SHALE_READ(rgba, count, digits) SHALE_READ(stpq, count, digits)
#define SHALE_W(xyzw, rgba, stpq, count, digits) \
  SHALE_WRITE(xyzw, count, digits) SHALE_WRITE(rgba, count, digits) SHALE_WRITE(stpq, count, digits)

template <class S>
struct Swizzles2 : Value {
  using Value::Value;
  SHALE_W(x,r,s,1,1) SHALE_W(y,g,t,1,2) SHALE_W(xy,rg,st,2,12)
  SHALE_W(yx,gr,ts,2,21)
  SHALE_R(xx,rr,ss,2,11) SHALE_R(yy,gg,tt,2,22) SHALE_R(xxx,rrr,sss,3,111)
  SHALE_R(xxy,rrg,sst,3,112) SHALE_R(xyx,rgr,sts,3,121) SHALE_R(xyy,rgg,stt,3,122)
  SHALE_R(yxx,grr,tss,3,211) SHALE_R(yxy,grg,tst,3,212) SHALE_R(yyx,ggr,tts,3,221)
  SHALE_R(yyy,ggg,ttt,3,222) SHALE_R(xxxx,rrrr,ssss,4,1111) SHALE_R(xxxy,rrrg,ssst,4,1112)
  SHALE_R(xxyx,rrgr,ssts,4,1121) SHALE_R(xxyy,rrgg,sstt,4,1122) SHALE_R(xyxx,rgrr,stss,4,1211)
  SHALE_R(xyxy,rgrg,stst,4,1212) SHALE_R(xyyx,rggr,stts,4,1221) SHALE_R(xyyy,rggg,sttt,4,1222)
  SHALE_R(yxxx,grrr,tsss,4,2111) SHALE_R(yxxy,grrg,tsst,4,2112) SHALE_R(yxyx,grgr,tsts,4,2121)
  SHALE_R(yxyy,grgg,tstt,4,2122) SHALE_R(yyxx,ggrr,ttss,4,2211) SHALE_R(yyxy,ggrg,ttst,4,2212)
  SHALE_R(yyyx,gggr,ttts,4,2221) SHALE_R(yyyy,gggg,tttt,4,2222)
};

template <class S>
struct Swizzles3 : Swizzles2<S> {
  using Swizzles2<S>::Swizzles2;
  SHALE_W(z,b,p,1,3) SHALE_W(xz,rb,sp,2,13) SHALE_W(yz,gb,tp,2,23)
  SHALE_W(zx,br,ps,2,31) SHALE_W(zy,bg,pt,2,32) SHALE_W(xyz,rgb,stp,3,123)
  SHALE_W(xzy,rbg,spt,3,132) SHALE_W(yxz,grb,tsp,3,213) SHALE_W(yzx,gbr,tps,3,231)
  SHALE_W(zxy,brg,pst,3,312) SHALE_W(zyx,bgr,pts,3,321)
  SHALE_R(zz,bb,pp,2,33) SHALE_R(xxz,rrb,ssp,3,113) SHALE_R(xzx,rbr,sps,3,131)
  SHALE_R(xzz,rbb,spp,3,133) SHALE_R(yyz,ggb,ttp,3,223) SHALE_R(yzy,gbg,tpt,3,232)
  SHALE_R(yzz,gbb,tpp,3,233) SHALE_R(zxx,brr,pss,3,311) SHALE_R(zxz,brb,psp,3,313)
  SHALE_R(zyy,bgg,ptt,3,322) SHALE_R(zyz,bgb,ptp,3,323) SHALE_R(zzx,bbr,pps,3,331)
  SHALE_R(zzy,bbg,ppt,3,332) SHALE_R(zzz,bbb,ppp,3,333) SHALE_R(xxxz,rrrb,sssp,4,1113)
  SHALE_R(xxyz,rrgb,sstp,4,1123) SHALE_R(xxzx,rrbr,ssps,4,1131) SHALE_R(xxzy,rrbg,sspt,4,1132)
  SHALE_R(xxzz,rrbb,sspp,4,1133) SHALE_R(xyxz,rgrb,stsp,4,1213) SHALE_R(xyyz,rggb,sttp,4,1223)
  SHALE_R(xyzx,rgbr,stps,4,1231) SHALE_R(xyzy,rgbg,stpt,4,1232) SHALE_R(xyzz,rgbb,stpp,4,1233)
  SHALE_R(xzxx,rbrr,spss,4,1311) SHALE_R(xzxy,rbrg,spst,4,1312) SHALE_R(xzxz,rbrb,spsp,4,1313)
  SHALE_R(xzyx,rbgr,spts,4,1321) SHALE_R(xzyy,rbgg,sptt,4,1322) SHALE_R(xzyz,rbgb,sptp,4,1323)
  SHALE_R(xzzx,rbbr,spps,4,1331) SHALE_R(xzzy,rbbg,sppt,4,1332) SHALE_R(xzzz,rbbb,sppp,4,1333)
  SHALE_R(yxxz,grrb,tssp,4,2113) SHALE_R(yxyz,grgb,tstp,4,2123) SHALE_R(yxzx,grbr,tsps,4,2131)
  SHALE_R(yxzy,grbg,tspt,4,2132) SHALE_R(yxzz,grbb,tspp,4,2133) SHALE_R(yyxz,ggrb,ttsp,4,2213)
  SHALE_R(yyyz,gggb,tttp,4,2223) SHALE_R(yyzx,ggbr,ttps,4,2231) SHALE_R(yyzy,ggbg,ttpt,4,2232)
  SHALE_R(yyzz,ggbb,ttpp,4,2233) SHALE_R(yzxx,gbrr,tpss,4,2311) SHALE_R(yzxy,gbrg,tpst,4,2312)
  SHALE_R(yzxz,gbrb,tpsp,4,2313) SHALE_R(yzyx,gbgr,tpts,4,2321) SHALE_R(yzyy,gbgg,tptt,4,2322)
  SHALE_R(yzyz,gbgb,tptp,4,2323) SHALE_R(yzzx,gbbr,tpps,4,2331) SHALE_R(yzzy,gbbg,tppt,4,2332)
  SHALE_R(yzzz,gbbb,tppp,4,2333) SHALE_R(zxxx,brrr,psss,4,3111) SHALE_R(zxxy,brrg,psst,4,3112)
  SHALE_R(zxxz,brrb,pssp,4,3113) SHALE_R(zxyx,brgr,psts,4,3121) SHALE_R(zxyy,brgg,pstt,4,3122)
  SHALE_R(zxyz,brgb,pstp,4,3123) SHALE_R(zxzx,brbr,psps,4,3131) SHALE_R(zxzy,brbg,pspt,4,3132)
  SHALE_R(zxzz,brbb,pspp,4,3133) SHALE_R(zyxx,bgrr,ptss,4,3211) SHALE_R(zyxy,bgrg,ptst,4,3212)
  SHALE_R(zyxz,bgrb,ptsp,4,3213) SHALE_R(zyyx,bggr,ptts,4,3221) SHALE_R(zyyy,bggg,pttt,4,3222)
  SHALE_R(zyyz,bggb,pttp,4,3223) SHALE_R(zyzx,bgbr,ptps,4,3231) SHALE_R(zyzy,bgbg,ptpt,4,3232)
  SHALE_R(zyzz,bgbb,ptpp,4,3233) SHALE_R(zzxx,bbrr,ppss,4,3311) SHALE_R(zzxy,bbrg,ppst,4,3312)
  SHALE_R(zzxz,bbrb,ppsp,4,3313) SHALE_R(zzyx,bbgr,ppts,4,3321) SHALE_R(zzyy,bbgg,pptt,4,3322)
  SHALE_R(zzyz,bbgb,pptp,4,3323) SHALE_R(zzzx,bbbr,ppps,4,3331) SHALE_R(zzzy,bbbg,pppt,4,3332)
  SHALE_R(zzzz,bbbb,pppp,4,3333)
};

template <class S>
struct Swizzles4 : Swizzles3<S> {
  using Swizzles3<S>::Swizzles3;
  SHALE_W(w,a,q,1,4) SHALE_W(xw,ra,sq,2,14) SHALE_W(yw,ga,tq,2,24)
  SHALE_W(zw,ba,pq,2,34) SHALE_W(wx,ar,qs,2,41) SHALE_W(wy,ag,qt,2,42)
  SHALE_W(wz,ab,qp,2,43) SHALE_W(xyw,rga,stq,3,124) SHALE_W(xzw,rba,spq,3,134)
  SHALE_W(xwy,rag,sqt,3,142) SHALE_W(xwz,rab,sqp,3,143) SHALE_W(yxw,gra,tsq,3,214)
  SHALE_W(yzw,gba,tpq,3,234) SHALE_W(ywx,gar,tqs,3,241) SHALE_W(ywz,gab,tqp,3,243)
  SHALE_W(zxw,bra,psq,3,314) SHALE_W(zyw,bga,ptq,3,324) SHALE_W(zwx,bar,pqs,3,341)
  SHALE_W(zwy,bag,pqt,3,342) SHALE_W(wxy,arg,qst,3,412) SHALE_W(wxz,arb,qsp,3,413)
  SHALE_W(wyx,agr,qts,3,421) SHALE_W(wyz,agb,qtp,3,423) SHALE_W(wzx,abr,qps,3,431)
  SHALE_W(wzy,abg,qpt,3,432) SHALE_W(xyzw,rgba,stpq,4,1234) SHALE_W(xywz,rgab,stqp,4,1243)
  SHALE_W(xzyw,rbga,sptq,4,1324) SHALE_W(xzwy,rbag,spqt,4,1342) SHALE_W(xwyz,ragb,sqtp,4,1423)
  SHALE_W(xwzy,rabg,sqpt,4,1432) SHALE_W(yxzw,grba,tspq,4,2134) SHALE_W(yxwz,grab,tsqp,4,2143)
  SHALE_W(yzxw,gbra,tpsq,4,2314) SHALE_W(yzwx,gbar,tpqs,4,2341) SHALE_W(ywxz,garb,tqsp,4,2413)
  SHALE_W(ywzx,gabr,tqps,4,2431) SHALE_W(zxyw,brga,pstq,4,3124) SHALE_W(zxwy,brag,psqt,4,3142)
  SHALE_W(zyxw,bgra,ptsq,4,3214) SHALE_W(zywx,bgar,ptqs,4,3241) SHALE_W(zwxy,barg,pqst,4,3412)
  SHALE_W(zwyx,bagr,pqts,4,3421) SHALE_W(wxyz,argb,qstp,4,4123) SHALE_W(wxzy,arbg,qspt,4,4132)
  SHALE_W(wyxz,agrb,qtsp,4,4213) SHALE_W(wyzx,agbr,qtps,4,4231) SHALE_W(wzxy,abrg,qpst,4,4312)
  SHALE_W(wzyx,abgr,qpts,4,4321)
  SHALE_R(ww,aa,qq,2,44) SHALE_R(xxw,rra,ssq,3,114) SHALE_R(xwx,rar,sqs,3,141)
  SHALE_R(xww,raa,sqq,3,144) SHALE_R(yyw,gga,ttq,3,224) SHALE_R(ywy,gag,tqt,3,242)
  SHALE_R(yww,gaa,tqq,3,244) SHALE_R(zzw,bba,ppq,3,334) SHALE_R(zwz,bab,pqp,3,343)
  SHALE_R(zww,baa,pqq,3,344) SHALE_R(wxx,arr,qss,3,411) SHALE_R(wxw,ara,qsq,3,414)
  SHALE_R(wyy,agg,qtt,3,422) SHALE_R(wyw,aga,qtq,3,424) SHALE_R(wzz,abb,qpp,3,433)
  SHALE_R(wzw,aba,qpq,3,434) SHALE_R(wwx,aar,qqs,3,441) SHALE_R(wwy,aag,qqt,3,442)
  SHALE_R(wwz,aab,qqp,3,443) SHALE_R(www,aaa,qqq,3,444) SHALE_R(xxxw,rrra,sssq,4,1114)
  SHALE_R(xxyw,rrga,sstq,4,1124) SHALE_R(xxzw,rrba,sspq,4,1134) SHALE_R(xxwx,rrar,ssqs,4,1141)
  SHALE_R(xxwy,rrag,ssqt,4,1142) SHALE_R(xxwz,rrab,ssqp,4,1143) SHALE_R(xxww,rraa,ssqq,4,1144)
  SHALE_R(xyxw,rgra,stsq,4,1214) SHALE_R(xyyw,rgga,sttq,4,1224) SHALE_R(xywx,rgar,stqs,4,1241)
  SHALE_R(xywy,rgag,stqt,4,1242) SHALE_R(xyww,rgaa,stqq,4,1244) SHALE_R(xzxw,rbra,spsq,4,1314)
  SHALE_R(xzzw,rbba,sppq,4,1334) SHALE_R(xzwx,rbar,spqs,4,1341) SHALE_R(xzwz,rbab,spqp,4,1343)
  SHALE_R(xzww,rbaa,spqq,4,1344) SHALE_R(xwxx,rarr,sqss,4,1411) SHALE_R(xwxy,rarg,sqst,4,1412)
  SHALE_R(xwxz,rarb,sqsp,4,1413) SHALE_R(xwxw,rara,sqsq,4,1414) SHALE_R(xwyx,ragr,sqts,4,1421)
  SHALE_R(xwyy,ragg,sqtt,4,1422) SHALE_R(xwyw,raga,sqtq,4,1424) SHALE_R(xwzx,rabr,sqps,4,1431)
  SHALE_R(xwzz,rabb,sqpp,4,1433) SHALE_R(xwzw,raba,sqpq,4,1434) SHALE_R(xwwx,raar,sqqs,4,1441)
  SHALE_R(xwwy,raag,sqqt,4,1442) SHALE_R(xwwz,raab,sqqp,4,1443) SHALE_R(xwww,raaa,sqqq,4,1444)
  SHALE_R(yxxw,grra,tssq,4,2114) SHALE_R(yxyw,grga,tstq,4,2124) SHALE_R(yxwx,grar,tsqs,4,2141)
  SHALE_R(yxwy,grag,tsqt,4,2142) SHALE_R(yxww,graa,tsqq,4,2144) SHALE_R(yyxw,ggra,ttsq,4,2214)
  SHALE_R(yyyw,ggga,tttq,4,2224) SHALE_R(yyzw,ggba,ttpq,4,2234) SHALE_R(yywx,ggar,ttqs,4,2241)
  SHALE_R(yywy,ggag,ttqt,4,2242) SHALE_R(yywz,ggab,ttqp,4,2243) SHALE_R(yyww,ggaa,ttqq,4,2244)
  SHALE_R(yzyw,gbga,tptq,4,2324) SHALE_R(yzzw,gbba,tppq,4,2334) SHALE_R(yzwy,gbag,tpqt,4,2342)
  SHALE_R(yzwz,gbab,tpqp,4,2343) SHALE_R(yzww,gbaa,tpqq,4,2344) SHALE_R(ywxx,garr,tqss,4,2411)
  SHALE_R(ywxy,garg,tqst,4,2412) SHALE_R(ywxw,gara,tqsq,4,2414) SHALE_R(ywyx,gagr,tqts,4,2421)
  SHALE_R(ywyy,gagg,tqtt,4,2422) SHALE_R(ywyz,gagb,tqtp,4,2423) SHALE_R(ywyw,gaga,tqtq,4,2424)
  SHALE_R(ywzy,gabg,tqpt,4,2432) SHALE_R(ywzz,gabb,tqpp,4,2433) SHALE_R(ywzw,gaba,tqpq,4,2434)
  SHALE_R(ywwx,gaar,tqqs,4,2441) SHALE_R(ywwy,gaag,tqqt,4,2442) SHALE_R(ywwz,gaab,tqqp,4,2443)
  SHALE_R(ywww,gaaa,tqqq,4,2444) SHALE_R(zxxw,brra,pssq,4,3114) SHALE_R(zxzw,brba,pspq,4,3134)
  SHALE_R(zxwx,brar,psqs,4,3141) SHALE_R(zxwz,brab,psqp,4,3143) SHALE_R(zxww,braa,psqq,4,3144)
  SHALE_R(zyyw,bgga,pttq,4,3224) SHALE_R(zyzw,bgba,ptpq,4,3234) SHALE_R(zywy,bgag,ptqt,4,3242)
  SHALE_R(zywz,bgab,ptqp,4,3243) SHALE_R(zyww,bgaa,ptqq,4,3244) SHALE_R(zzxw,bbra,ppsq,4,3314)
  SHALE_R(zzyw,bbga,pptq,4,3324) SHALE_R(zzzw,bbba,pppq,4,3334) SHALE_R(zzwx,bbar,ppqs,4,3341)
  SHALE_R(zzwy,bbag,ppqt,4,3342) SHALE_R(zzwz,bbab,ppqp,4,3343) SHALE_R(zzww,bbaa,ppqq,4,3344)
  SHALE_R(zwxx,barr,pqss,4,3411) SHALE_R(zwxz,barb,pqsp,4,3413) SHALE_R(zwxw,bara,pqsq,4,3414)
  SHALE_R(zwyy,bagg,pqtt,4,3422) SHALE_R(zwyz,bagb,pqtp,4,3423) SHALE_R(zwyw,baga,pqtq,4,3424)
  SHALE_R(zwzx,babr,pqps,4,3431) SHALE_R(zwzy,babg,pqpt,4,3432) SHALE_R(zwzz,babb,pqpp,4,3433)
  SHALE_R(zwzw,baba,pqpq,4,3434) SHALE_R(zwwx,baar,pqqs,4,3441) SHALE_R(zwwy,baag,pqqt,4,3442)
  SHALE_R(zwwz,baab,pqqp,4,3443) SHALE_R(zwww,baaa,pqqq,4,3444) SHALE_R(wxxx,arrr,qsss,4,4111)
  SHALE_R(wxxy,arrg,qsst,4,4112) SHALE_R(wxxz,arrb,qssp,4,4113) SHALE_R(wxxw,arra,qssq,4,4114)
  SHALE_R(wxyx,argr,qsts,4,4121) SHALE_R(wxyy,argg,qstt,4,4122) SHALE_R(wxyw,arga,qstq,4,4124)
  SHALE_R(wxzx,arbr,qsps,4,4131) SHALE_R(wxzz,arbb,qspp,4,4133) SHALE_R(wxzw,arba,qspq,4,4134)
  SHALE_R(wxwx,arar,qsqs,4,4141) SHALE_R(wxwy,arag,qsqt,4,4142) SHALE_R(wxwz,arab,qsqp,4,4143)
  SHALE_R(wxww,araa,qsqq,4,4144) SHALE_R(wyxx,agrr,qtss,4,4211) SHALE_R(wyxy,agrg,qtst,4,4212)
  SHALE_R(wyxw,agra,qtsq,4,4214) SHALE_R(wyyx,aggr,qtts,4,4221) SHALE_R(wyyy,aggg,qttt,4,4222)
  SHALE_R(wyyz,aggb,qttp,4,4223) SHALE_R(wyyw,agga,qttq,4,4224) SHALE_R(wyzy,agbg,qtpt,4,4232)
  SHALE_R(wyzz,agbb,qtpp,4,4233) SHALE_R(wyzw,agba,qtpq,4,4234) SHALE_R(wywx,agar,qtqs,4,4241)
  SHALE_R(wywy,agag,qtqt,4,4242) SHALE_R(wywz,agab,qtqp,4,4243) SHALE_R(wyww,agaa,qtqq,4,4244)
  SHALE_R(wzxx,abrr,qpss,4,4311) SHALE_R(wzxz,abrb,qpsp,4,4313) SHALE_R(wzxw,abra,qpsq,4,4314)
  SHALE_R(wzyy,abgg,qptt,4,4322) SHALE_R(wzyz,abgb,qptp,4,4323) SHALE_R(wzyw,abga,qptq,4,4324)
  SHALE_R(wzzx,abbr,qpps,4,4331) SHALE_R(wzzy,abbg,qppt,4,4332) SHALE_R(wzzz,abbb,qppp,4,4333)
  SHALE_R(wzzw,abba,qppq,4,4334) SHALE_R(wzwx,abar,qpqs,4,4341) SHALE_R(wzwy,abag,qpqt,4,4342)
  SHALE_R(wzwz,abab,qpqp,4,4343) SHALE_R(wzww,abaa,qpqq,4,4344) SHALE_R(wwxx,aarr,qqss,4,4411)
  SHALE_R(wwxy,aarg,qqst,4,4412) SHALE_R(wwxz,aarb,qqsp,4,4413) SHALE_R(wwxw,aara,qqsq,4,4414)
  SHALE_R(wwyx,aagr,qqts,4,4421) SHALE_R(wwyy,aagg,qqtt,4,4422) SHALE_R(wwyz,aagb,qqtp,4,4423)
  SHALE_R(wwyw,aaga,qqtq,4,4424) SHALE_R(wwzx,aabr,qqps,4,4431) SHALE_R(wwzy,aabg,qqpt,4,4432)
  SHALE_R(wwzz,aabb,qqpp,4,4433) SHALE_R(wwzw,aaba,qqpq,4,4434) SHALE_R(wwwx,aaar,qqqs,4,4441)
  SHALE_R(wwwy,aaag,qqqt,4,4442) SHALE_R(wwwz,aaab,qqqp,4,4443) SHALE_R(wwww,aaaa,qqqq,4,4444)
};

#undef SHALE_READ
#undef SHALE_WRITE
#undef SHALE_R
#undef SHALE_W
// clang-format on

template <class S, int N>
using SwizzlesOf =
    std::conditional_t<N == 1, Value,
                       std::conditional_t<N == 2, Swizzles2<S>,
                                          std::conditional_t<N == 3, Swizzles3<S>, Swizzles4<S>>>>;

}  // namespace detail
}  // namespace shale
