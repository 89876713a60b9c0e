l_english:
 welcome.1.title: "The crown of [root]"
 welcome.1.desc: "You rule from [capital], with [gold] gold. What comes first?"
 fill_the_treasury: "Fill the treasury"
 fund_the_scholars: "Fund the scholars"

 research.1.title: "A discovery"
 research.1.desc: "Our scholars have mastered [scope:discovery]."
 keep_the_secret: "Keep the secret"
 tell_our_allies: "Tell our allies"

 plague.1.title: "Plague in [root]"
 plague.1.desc: "Sickness spreads among [people] households, and will reach the neighbors."
 close_the_gates: "Close the gates"
 pray: "Pray"
