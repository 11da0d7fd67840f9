"""Other models of one outcome: MODEL PATH OUTCOME... fits one on a table as real.py prepares them."""

import sys
import warnings

import pandas as pd


def lightgbm():
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_estimators=300, learning_rate=0.03, verbose=-1)


def logistic():
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def tree():
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(max_leaf_nodes=21, min_samples_leaf=5, random_state=0)


def figs():
    from imodels import FIGSClassifier

    return FIGSClassifier(max_rules=20, random_state=0)


def rulefit():
    from imodels import RuleFitClassifier

    return RuleFitClassifier(max_rules=20, random_state=0)


MODELS = {"LightGBM": lightgbm, "logistic": logistic, "RuleFit": rulefit, "tree": tree, "FIGS": figs}


def read(path, positive):
    table = pd.read_csv(path, dtype={"outcome": str}, keep_default_na=False, na_values=[""])
    concludes = table.pop("outcome").isin(positive).to_numpy(int)
    return table.astype({name: "category" for name in table if name.startswith("c")}), concludes


def encoded(model, table):
    """LightGBM takes categories and gaps as they are. The others get a column a value, and medians in the gaps."""
    if model == "LightGBM":
        return table
    numbers = table.select_dtypes("number")
    gaps = numbers.isna().loc[:, numbers.isna().any()].add_suffix("_missing")
    filled = pd.get_dummies(table.fillna(numbers.median()))
    return pd.concat([filled, gaps], axis=1).to_numpy(float)


def fitted(model, cells, concludes):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return MODELS[model]().fit(cells, concludes)


if __name__ == "__main__":
    table, concludes = read(sys.argv[2], sys.argv[3:])
    fitted(sys.argv[1], encoded(sys.argv[1], table), concludes)
